// Choosing a ball by tapping its picture.
import { ball, ballLabel, baseName } from "./balls.js";
import { h } from "./dom.js";
import { button, dialog } from "./ui.js";

export const numbersTo = (highest) => Array.from({ length: highest }, (_, index) => String(index + 1));

export const COLOURS = ["yellow", "green", "brown", "blue", "pink", "black"];
export const PINS = ["brown", "blue", "red", "black#1", "black#2"];

export const BALL_SETS = {
  pool: ["cue", ...numbersTo(15)],
  snooker: ["cue", "red", ...COLOURS],
  english: ["cue", "red", "yellow", "black"],
  skittles: ["cue", "red", "yellow"],
};

const ORDER = [...BALL_SETS.pool, "red", ...COLOURS];
const rank = (name) => (ORDER.includes(baseName(name)) ? ORDER.indexOf(baseName(name)) : ORDER.length);

export const inOrder = (names) => names.toSorted((a, b) => rank(a) - rank(b));

export const ballButtons = (names, action, chosen) =>
  h(
    "div",
    { class: "picker" },
    names.map((name) =>
      button(ball(name), () => action(name), {
        "aria-label": ballLabel(name),
        "aria-pressed": chosen === undefined ? null : name === chosen,
      }),
    ),
  );

export const pickBall = (title, names, action) =>
  dialog(title, (close) => ballButtons(names, (name) => Promise.resolve(action(name)).then(close)));
