// What has been changed in the record, with what stood before.
import { h } from "../lib/dom.js";
import { changeText } from "../lib/words.js";

/** @param {Schemas["ChangeView"]} change */
export const changeLine = (change) =>
  h("p", { class: `small name change${change.undone ? " undone" : ""}` }, changeText(change));

/** @param {ShotView} item */
export function originalLines({ original }) {
  if (!original) return [];
  const line = (label, text) => text && h("p", { class: "small name" }, h("b", {}, `${label}: `), text);
  return [
    line(original.filmed ? "The camera saw" : "First entered", original.seen && `${original.seen}.`),
    line("First ruled", original.ruling),
  ];
}

/** @param {ShotView} item */
export const ruleLink = ({ ruling, rule_url }) =>
  rule_url && h("a", { href: rule_url, target: "_blank", class: "rule" }, ruling.rule);
