// An entry with its receipt.

import { Picture } from "../forms/pictures.js";
import { h } from "../kit.js";

/** @param {{data: {id: string, name: string, line: string}}} props */
export default function ReceiptPicture({ data }) {
  return h(".stack", h("p", data.line), h(Picture, data));
}
