import { h } from "../core/dom.js";

/**
 * `columns` are {name, label, cell, numeric, optional}: `cell(row)` draws what `row[name]` would, and an optional
 * column is left out on a phone. With `onOpen` a row can be tapped, and its first cell is a button for the keyboard.
 */
export function Table({ label, columns, rows, onOpen, keyOf = (row) => row.id }) {
  const classes = (column) => [column.numeric && "numeric", column.optional && "optional"];
  const cell = (row, column, index) => {
    const content = column.cell ? column.cell(row) : row[column.name];
    return h("td", { class: classes(column) }, onOpen && !index ? h("button.table-open", { type: "button" }, content) : content);
  };
  const open = (row) => (event) => event.target.closest("a, input, select, .button") || onOpen(row);
  const line = (row) =>
    h("tr", { key: keyOf(row), class: onOpen && "opens", onclick: onOpen && open(row) }, columns.map((x, n) => cell(row, x, n)));
  return h(
    ".table",
    { role: "group", "aria-label": label, tabindex: 0 },
    h(
      "table",
      h("thead", h("tr", columns.map((column) => h("th", { scope: "col", class: classes(column) }, column.label)))),
      h("tbody", rows.map(line)),
    ),
  );
}
