// Scoring by hand: one tap for the usual shots, and a form for the rest.
import { ball, ballLabel, baseName } from "../lib/balls.js";
import { h } from "../lib/dom.js";
import { withFacts } from "../lib/facts.js";
import { inOrder } from "../lib/picker.js";
import { ballsInPlay } from "../lib/score.js";
import { askFacts } from "../lib/shot-form.js";
import { button } from "../lib/ui.js";

function plainFacts(view) {
  const { call, nominated } = view.declared ?? {};
  const first = [call?.ball, nominated].find((name) => view.on.includes(name)) ?? inOrder(view.on)[0];
  return {
    first,
    last: first,
    rail: true,
    potted: [],
    off: [],
    pins: {},
    pockets: call && { [call.ball]: call.pocket },
  };
}

function stroke(view, facts) {
  const rack = view.is_break && view.game !== "skittles" ? ballsInPlay(view).filter((name) => name !== "cue") : [];
  return { kind: "stroke", source: "person", events: withFacts([], facts, rack) };
}

export const enterShot = ({ state: view }, send) =>
  askFacts(
    {
      title: `A shot by ${view.turn}`,
      label: "Enter the shot",
      game: view.game,
      balls: ballsInPlay(view),
      facts: plainFacts(view),
      call: view.declared?.call,
    },
    (facts) => send(stroke(view, facts)),
  );

export function quickShots({ state: view }, send) {
  const plain = plainFacts(view);
  const play = (facts) => () => send(stroke(view, { ...plain, ...facts }));
  const pots = inOrder(view.on).filter(
    (name, index, all) => all.findIndex((other) => baseName(other) === baseName(name)) === index,
  );
  const pot = (name) =>
    button(ball(name, { values: view.game === "snooker" }), play({ first: name, last: name, potted: [name] }), {
      "aria-label": `Potted the ${ballLabel(name)}`,
    });
  return [
    h("span", { class: "eyebrow" }, "Tap the ball that was potted"),
    h("div", { class: "picker" }, pots.map(pot)),
    h(
      "div",
      { class: "keys" },
      button(view.game === "skittles" ? "No score" : "No pot", play({}), { key: "M" }),
      button("Cue ball potted", play({ potted: ["cue"] })),
    ),
  ];
}
