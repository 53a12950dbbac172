// Scoring by hand: one tap for the usual shots, and a form for the rest.
import { ball, ballLabel, baseName, pin } from "../lib/balls.js";
import { h } from "../lib/dom.js";
import { withFacts } from "../lib/facts.js";
import { inOrder, PINS } from "../lib/picker.js";
import { ballsInPlay, isRotation } from "../lib/score.js";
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

export const enterShot = ({ state: view }, send, known = {}) =>
  askFacts(
    {
      title: `A shot by ${view.turn}`,
      label: "Enter the shot",
      game: view.game,
      balls: ballsInPlay(view),
      facts: { ...plainFacts(view), ...known },
      call: view.declared?.call,
    },
    (facts) => send(stroke(view, facts)),
  );

/** One ball of each kind that a legal shot can pot. */
function pottable(view) {
  const names = isRotation(view) ? ballsInPlay(view).filter((name) => name !== "cue") : view.on;
  return inOrder(names).filter(
    (name, index, all) => all.findIndex((other) => baseName(other) === baseName(name)) === index,
  );
}

export function quickShots({ state: view }, send) {
  const plain = plainFacts(view);
  const skittles = view.game === "skittles";
  const play = (facts) => () => send(stroke(view, { ...plain, ...facts }));
  const pot = (name) => {
    const first = view.on.includes(name) ? name : plain.first;
    return button(ball(name, { values: view.game === "snooker" }), play({ first, last: first, potted: [name] }), {
      "aria-label": `Potted the ${ballLabel(name)}`,
    });
  };
  const fell = (name) =>
    button(pin(name), play({ pins: { [name]: plain.first } }), { "aria-label": `Felled the ${baseName(name)} pin` });
  return [
    h("span", { class: "eyebrow" }, skittles ? "Tap the ball potted, or the pin felled" : "Tap the ball potted"),
    h("div", { class: "picker" }, pottable(view).map(pot), skittles && PINS.slice(0, -1).map(fell)),
    h(
      "div",
      { class: "keys" },
      button(skittles ? "No score" : "No pot", play({}), { key: "M" }),
      // An in-off scores by the ball last touched, which only the form asks for.
      skittles
        ? button("In-off", () => enterShot({ state: view }, send, { potted: ["cue"] }))
        : button("Cue ball potted", play({ potted: ["cue"] })),
    ),
  ];
}
