// Starting a match.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chosenGame, gameFields } from "../lib/game-form.js";
import { tablePath } from "../lib/table-page.js";
import { checkbox, choices, field, form, select, submit } from "../lib/ui.js";

const CLOCKS = [["", "None"], ...[20, 30, 40, 45, 60].map((seconds) => [String(seconds), `${seconds} seconds`])];
const EIGHT_ON_BREAK = [
  ["spot", "Is spotted"],
  ["win", "Wins"],
  ["lose", "Loses"],
];

const number = (name, attributes) => h("input", { name, type: "number", inputmode: "numeric", min: 0, ...attributes });

function extras(game) {
  const starts = game === "snooker" || game === "skittles" ? "points" : "games";
  return [
    h(
      "div",
      { class: "fields" },
      field("Race to", number("race", { min: 1, placeholder: "No limit" })),
      field("Shot clock", select("clock", CLOCKS)),
    ),
    h(
      "details",
      {},
      h("summary", {}, "More options"),
      h(
        "div",
        { class: "stack" },
        choices(
          "Who breaks",
          "breaks",
          [
            ["alternate", "In turn"],
            ["winner", "The winner"],
          ],
          "alternate",
        ),
        game === "8-ball" && choices("The 8 on the break", "eight_on_break", EIGHT_ON_BREAK, "spot"),
        game === "skittles" &&
          checkbox("Any pin felled by the cue ball wipes the turn's points", { name: "cue_pin_wipes_visit" }),
        h(
          "div",
          { class: "fields" },
          [1, 2].map((n) => field(`Player ${n} starts with, in ${starts}`, number(starts, { value: 0 }))),
        ),
        h(
          "div",
          { class: "fields" },
          field("Clock extensions each", number("extensions", { value: 1 })),
          field("An extension, in seconds", number("extension_s", { value: 30, min: 1 })),
        ),
      ),
    ),
  ];
}

function matchFrom(data) {
  const game = chosenGame(data);
  const byPlayer = (name) =>
    Object.fromEntries(
      data
        .getAll(name)
        .map((value, index) => [game.players[index], Number(value)])
        .filter(([, value]) => value),
    );
  const seconds = Number(data.get("clock"));
  return {
    ...game,
    race: Number(data.get("race")) || null,
    breaks: data.get("breaks"),
    handicap: byPlayer("games"),
    head_start: byPlayer("points"),
    options: {
      eight_on_break: data.get("eight_on_break") ?? "spot",
      cue_pin_wipes_visit: data.has("cue_pin_wipes_visit"),
    },
    clock: seconds
      ? { seconds, extensions: Number(data.get("extensions")), extension_s: Number(data.get("extension_s")) }
      : null,
  };
}

/** `previous` is a match to take the game and the players from. */
export const newMatchForm = (previous, onStarted) =>
  form(
    (data) => post(`${tablePath}/match`, matchFrom(data)).then(onStarted),
    gameFields(previous ?? {}, { extras }),
    submit("Start the match"),
  );
