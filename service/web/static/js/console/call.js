// The last ruling, and what the players are to do next.
import { ball, ballRow, pin } from "../lib/balls.js";
import { h, icon } from "../lib/dom.js";
import { inOrder } from "../lib/picker.js";
import { isFilmed, rulingCard, sentenceOf, verdictButtons, verdictChip } from "../lib/rulings.js";
import { kindsOf } from "../lib/score.js";
import { chip, linkButton, notice } from "../lib/ui.js";
import { IN_HAND, theBall } from "../lib/words.js";

const MOST_DRAWN = 7; // a group; on an open table the words say it better

const reviewUrl = (match, item) => `/review/${match.id}?shot=${item.n}`;

export function lastRuling(match, item, send) {
  if (!item) return h("div", { class: "ruling" }, h("p", { class: "sentence quiet" }, "No shot yet."));
  const replay =
    isFilmed(item) && linkButton("Replay", reviewUrl(match, item), { picture: "replay", "aria-keyshortcuts": "R" });
  return rulingCard(
    item,
    verdictButtons(item, (change) => send({ kind: "correction", id: item.n, ...change })),
    replay,
  );
}

function said({ call, nominated, safety, push_out }) {
  const texts = [
    call && `Called: ${theBall(call.ball)}${call.pocket ? `, ${call.pocket.replace("-", " ")}` : ""}`,
    nominated && `Nominated: ${theBall(nominated)}`,
    safety && "Safety called",
    push_out && "Push out called",
  ];
  return texts.filter(Boolean).map((text) => chip(text, "info", "target"));
}

function placement({ name, what, where }) {
  const text = what === "pin" ? `Stand ${theBall(name)} pin ${where}.` : `Put ${theBall(name)} ${where}.`;
  return h("div", { class: "notice info" }, what === "pin" ? pin(name) : ball(name), text);
}

export function whatNext(view) {
  const on = inOrder(kindsOf(view.on));
  const result = view.match_over
    ? `${view.match_winner} wins the match`
    : view.winner
      ? `${view.winner} wins`
      : "Nobody wins this game";
  const line = view.over
    ? [icon("trophy"), h("h2", { class: "name" }, result)]
    : [
        h("h2", { class: "name" }, view.is_break ? `${view.turn} to break` : `${view.turn} is on ${view.on_text}`),
        !view.is_break && on.length <= MOST_DRAWN && ballRow(on, { values: view.game === "snooker" }),
        view.ball_in_hand && chip(IN_HAND[view.ball_in_hand], "info", null),
        view.free_ball && chip("Free ball", "info", null),
        view.declared && said(view.declared),
      ];
  return [
    h("div", { class: "row next" }, line),
    view.placements.map(placement),
    view.warnings.map((text) => notice("warn", text)),
  ];
}

export function history(match, items) {
  const row = (item) =>
    h(
      "a",
      { href: reviewUrl(match, item) },
      verdictChip(item),
      h("span", { class: "grow name" }, sentenceOf(item)),
      icon("replay"),
    );
  return [
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "eyebrow" }, "Latest shots"),
      h("a", { href: `/review/${match.id}`, class: "small" }, "Review the match"),
    ),
    items.length > 0 ? h("div", {}, items.map(row)) : h("p", { class: "quiet" }, "Each shot will be listed here."),
  ];
}
