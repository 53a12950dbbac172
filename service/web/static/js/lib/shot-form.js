// The form in which a person says what a stroke did: to score by hand, or to correct the camera.
import { ball, ballLabel, baseName, pin } from "./balls.js";
import { POCKETS } from "./diagram.js";
import { h } from "./dom.js";
import { inOrder, PINS } from "./picker.js";
import { ask, checkbox, choices, select } from "./ui.js";

const ALIKE = 3; // reds offered: more than three seldom drop at once
const FELLED_BY = [
  ["", "Standing"],
  ["red", "Felled by the red"],
  ["yellow", "Felled by the yellow"],
  ["cue", "Felled by the cue ball"],
  ["off", "Off the table"],
];

/** The balls to offer: those already `chosen`, and a few of each kind. */
function offered(names, chosen, most) {
  const list = [...chosen];
  for (const name of names) {
    if (!list.includes(name) && list.filter((each) => baseName(each) === baseName(name)).length < most) list.push(name);
  }
  return inOrder(list);
}

/** Tick boxes whose order of ticking is kept, because the first ball down can set the groups. */
function ballTicks(legend, name, options, chosen) {
  const element = choices(legend, name, options, chosen);
  element.addEventListener("change", ({ target }) => {
    if (target.checked) chosen.push(target.value);
    else chosen.splice(chosen.indexOf(target.value), 1);
  });
  return element;
}

const pinRow = (name, by) =>
  h("label", { class: "row" }, pin(name), h("div", { class: "grow" }, select(`pin ${name}`, FELLED_BY, by ?? "")));

/** `call` is what the player called, if anything. `action` gets the facts. */
export function askFacts({ title, label, game, balls, facts, call }, action) {
  const drawn = (names) =>
    names.map((name) => [name, h("span", { title: ballLabel(name) }, ball(name, { values: game === "snooker" }))]);
  const [potted, off] = [[...facts.potted], [...facts.off]];
  const objects = offered(
    balls.filter((name) => name !== "cue"),
    facts.first ? [facts.first] : [],
    1,
  );
  const skittles = game === "skittles";
  const content = h(
    "div",
    { class: "stack facts" },
    choices("Hit first", "first", [...drawn(objects), ["", "No ball"]], facts.first ?? ""),
    ballTicks("Potted", "potted", drawn(offered(["cue", ...balls], potted, ALIKE)), potted),
    call?.pocket && checkbox("The called ball went in another pocket", { name: "astray" }),
    skittles &&
      choices(
        "The cue ball's last touch, for an in-off",
        "last",
        [["", "The same ball"], ...drawn(objects)],
        facts.last === facts.first ? "" : facts.last,
      ),
    skittles &&
      h(
        "fieldset",
        {},
        h("legend", {}, "Pins"),
        h(
          "div",
          { class: "pins" },
          PINS.map((name) => pinRow(name, facts.pins[name])),
        ),
      ),
    game !== "snooker" && checkbox("A ball reached a cushion after the hit", { name: "rail", checked: facts.rail }),
    h(
      "details",
      { open: off.length > 0 },
      h("summary", {}, "A ball left the table"),
      ballTicks("Off the table", "off", drawn(offered(["cue", ...balls], off, 1)), off),
    ),
  );
  return ask(title, content, label, (data) =>
    action({
      first: data.get("first") || null,
      last: skittles ? data.get("last") || data.get("first") : null,
      rail: game === "snooker" ? facts.rail : data.has("rail"),
      potted,
      off,
      pins: skittles ? Object.fromEntries(PINS.map((name) => [name, data.get(`pin ${name}`)])) : {},
      pockets: call?.pocket && {
        [call.ball]: data.has("astray") ? POCKETS.find((name) => name !== call.pocket) : call.pocket,
      },
    }),
  );
}
