import { h, Switch, toastError } from "../../kit.js";

/** A switch that saves at once. If `save` fails, it goes back and says why. */
export function Toggle({ save, ...rest }) {
  async function onchange({ target }) {
    const wanted = target.checked;
    try {
      await save(wanted);
    } catch (error) {
      target.checked = !wanted;
      toastError(error);
    }
  }
  return h(Switch, { onchange, ...rest });
}
