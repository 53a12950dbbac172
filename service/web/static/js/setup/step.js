// What the steps of set-up share.
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { tablePath } from "../lib/table-page.js";
import { reporting } from "../lib/ui.js";

export const save = (settings) => api("PATCH", tablePath, settings);

export const heading = (title, text) =>
  h("div", { class: "stack tight" }, h("h2", {}, title), h("p", { class: "quiet" }, text));

/** Saves the setting that a control is named for, whenever it changes. An empty value clears the setting. */
export function saving(control) {
  control.addEventListener(
    "change",
    reporting(({ target }) => save({ [target.name]: target.value || null })),
  );
  return control;
}
