// The score of a match, for any of the five games.
import { ball, ballRow, baseName } from "./balls.js";
import { h, icon } from "./dom.js";
import { numbersTo } from "./picker.js";
import { chip } from "./ui.js";
import { count, GAMES } from "./words.js";

export const hasPoints = ({ game }) => game === "snooker" || game === "skittles";

/** One item for each side: partners share their figures. */
export function sides(view) {
  return view.players
    .filter((player, index) => player.side === index)
    .map((player) => {
      const names = view.players.filter((each) => each.side === player.side).map((each) => each.name);
      return {
        ...player,
        names,
        name: names.join(" & "),
        atTable: names.includes(view.turn),
        won: names.includes(view.winner),
      };
    });
}

/** One ball of each kind, the cue ball left out, in the order of the rules. */
export const kindsOf = (names) => [...new Set(names.map(baseName))].filter((name) => name !== "cue");

export const isRotation = ({ game }) => game === "9-ball" || game === "kelly";

export const ballsInPlay = (view) => view.balls.map((each) => each.ball);

/** The whole rack of a rotation game: potted balls dimmed, and the ball on ringed. */
export function rackRow(view) {
  const up = ballsInPlay(view);
  const one = (name) =>
    h("span", { class: view.on.includes(name) ? "on" : "" }, ball(name, { down: !up.includes(name) }));
  return h("span", { class: "balls" }, numbersTo(view.game === "9-ball" ? 9 : 15).map(one));
}

/** 8-ball: the balls that a side still has to pot. */
export function groupRow(side) {
  if (!side.group) return h("span", { class: "open" }, "Open table");
  if (side.balls_left.length === 0)
    return ballRow([["solids", "stripes"].includes(side.group) ? "8" : "black"], { values: false });
  return ballRow(side.balls_left, { values: false });
}

export const foulCount = ({ fouls }) => fouls > 0 && chip(count(fouls, "foul"), fouls > 1 ? "bad" : "warn", "flag");

export const needsText = (side) => (side.cannot_win ? "125 can't win" : `Needs ${side.needs}`);

export const stage = (view) => `${GAMES[view.game].unit} ${view.game_number}`;

const DETAILS = {
  "8-ball": groupRow,
  "9-ball": foulCount,
  snooker: (side, view) => [
    chip(count(side.games, "frame")),
    side.atTable && view.visit_points > 0 && chip(`Break ${view.visit_points}`, "good", null),
  ],
  skittles: (side, view) => [
    chip(needsText(side), side.cannot_win ? "bad" : ""),
    side.atTable && view.visit_points > 0 && chip(`Turn ${view.visit_points}`, "good", null),
    side.games > 0 && chip(count(side.games, "game")),
  ],
  kelly: (side) => (side.dead ? [chip("Dead", "bad"), side.pea && ball(String(side.pea))] : chip("Alive")),
};

function sideCard(side, view) {
  const counts = view.game !== "kelly" || view.players.some((player) => player.games > 0);
  const status = side.won
    ? [icon("trophy"), "Winner"]
    : side.atTable && [icon("play"), side.names.length > 1 ? view.turn : "At the table"];
  return h(
    "div",
    {
      class: `side ${side.atTable || side.won ? "up" : ""} ${side.dead ? "dead" : ""}`,
      "aria-current": side.atTable || null,
    },
    h(
      "div",
      { class: "who" },
      h("span", { class: "eyebrow name" }, status),
      h("span", { class: "player name" }, side.name),
      h("div", { class: "row detail" }, DETAILS[view.game](side, view)),
    ),
    counts && h("span", { class: "points figure" }, String(hasPoints(view) ? side.score : side.games)),
  );
}

export function scoreboard({ state: view }) {
  const all = sides(view);
  const facts = [
    GAMES[view.game].label,
    stage(view),
    view.race_to && `Race to ${view.race_to}`,
    view.points_remaining != null && `${view.points_remaining} remaining`,
  ];
  return h(
    "div",
    { class: "scoreboard" },
    h(
      "div",
      { class: `sides ${all.length === 2 ? "two" : ""}` },
      all.map((side) => sideCard(side, view)),
    ),
    h(
      "div",
      { class: "row spread foot" },
      h("span", { class: "eyebrow" }, facts.filter(Boolean).join(" · ")),
      isRotation(view) && rackRow(view),
    ),
  );
}
