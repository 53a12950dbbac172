// The scoreboard of each game, as television shows it.
import { ball, ballRow, pin } from "../lib/balls.js";
import { h } from "../lib/dom.js";
import { inOrder, PINS } from "../lib/picker.js";
import { ballsInPlay, foulCount, groupRow, kindsOf, needsText, rackRow, sides, stage } from "../lib/score.js";
import { GAMES } from "../lib/words.js";

const SKITTLES_TARGET = 126;
const NAME_LETTERS = 16; // that fit a name's plate at full size

const stat = (label, value) => h("span", { class: "stat" }, label, h("b", {}, String(value)));
const label = (text) => h("span", { class: "stat" }, text);

function name(side, letters = NAME_LETTERS) {
  // A CJK letter is about two Latin ones wide.
  const width = side.name.length + (side.name.match(/[\u2e80-\ud7a3]/g)?.length ?? 0);
  return h(
    "span",
    { class: "plate" },
    h("bdi", { style: `font-size: ${Math.max(0.58, Math.min(1, letters / width))}em` }, side.name),
  );
}

const state = (side) => `${side.atTable || side.won ? "up" : ""} ${side.dead ? "dead" : ""}`;
const score = (value) => h("span", { class: "score figure" }, String(value));
const stacked = (small, large) => [h("small", {}, small), h("b", {}, String(large))];
const race = (view) =>
  view.race_to ? stacked("Race to", view.race_to) : stacked(GAMES[view.game].unit, view.game_number);

/** Two sides face to face, over a strip of three parts. */
function duel(view, { figure, middle, under, between }) {
  const [left, right] = sides(view);
  const half = (side) => h("div", { class: `half ${state(side)}` }, name(side), score(figure(side)));
  return [
    h("div", { class: "bar duel" }, half(left), h("div", { class: "middle" }, middle), half(right)),
    h("div", { class: "strip" }, h("div", {}, under(left)), h("div", {}, between), h("div", {}, under(right))),
  ];
}

/** Any number of players, in order of play. */
function field(view, trailer, strip) {
  const all = sides(view);
  const seat = (side) => h("div", { class: `seat ${state(side)}` }, name(side, NAME_LETTERS * 0.7), trailer(side));
  const columns = Math.ceil(all.length / Math.ceil(all.length / 5));
  return [
    h("div", { class: "bar seats", style: `--columns: ${columns}` }, all.map(seat)),
    h("div", { class: "strip" }, h("div"), h("div", {}, strip), h("div")),
  ];
}

function snooker(view) {
  const [left, right] = sides(view);
  const reds = ballsInPlay(view).filter((each) => each.startsWith("red")).length;
  const ahead = (side) => side.score - (side.side === left.side ? right : left).score;
  return duel(view, {
    figure: (side) => side.score,
    middle: h(
      "span",
      { class: "frames" },
      h("b", {}, String(left.games)),
      h("small", {}, view.race_to ? `(${2 * view.race_to - 1})` : "Frames"),
      h("b", {}, String(right.games)),
    ),
    under: (side) => [
      side.atTable && ballRow(inOrder(kindsOf(view.on))),
      side.atTable && view.visit_points > 0 && stat("Break", view.visit_points),
      ahead(side) > 0 && stat("Ahead", ahead(side)),
    ],
    between: [reds > 0 && stat(ball("red"), reds), stat("Remaining", view.points_remaining)],
  });
}

function skittles(view) {
  const turn = (side) => side.atTable && view.visit_points > 0 && stat("This turn", view.visit_points);
  const pins = h("span", { class: "balls" }, PINS.map(pin));
  const all = sides(view);
  if (all.length > 2) {
    const up = all.find((side) => side.atTable);
    return field(view, (side) => score(side.score), [
      pins,
      stat("Exactly", SKITTLES_TARGET),
      up && [label(needsText(up)), turn(up)],
    ]);
  }
  const meter = (side) => h("span", { class: "meter", style: `--share: ${side.score / SKITTLES_TARGET}` });
  return duel(view, {
    figure: (side) => side.score,
    middle: stacked("Exactly", SKITTLES_TARGET),
    under: (side) => [meter(side), side.cannot_win ? label(needsText(side)) : stat("Needs", side.needs), turn(side)],
    between: view.race_to ? stat("Games", all.map((side) => side.games).join("–")) : pins,
  });
}

const games = (side) => side.games;

export const BOARDS = {
  "8-ball": (view) =>
    duel(view, {
      figure: games,
      middle: race(view),
      under: (side) => side.group && groupRow(side),
      between: label(view.players[0].group ? stage(view) : "Open table"),
    }),
  "9-ball": (view) => duel(view, { figure: games, middle: race(view), under: foulCount, between: rackRow(view) }),
  snooker,
  skittles,
  kelly: (view) =>
    field(
      view,
      (side) => [
        side.dead && (side.pea ? ball(String(side.pea)) : label("Dead")),
        view.game_number > 1 && score(side.games),
      ],
      rackRow(view),
    ),
};

/** 8-ball's win probability. */
export function oddsBar({ sides: [left, right] }) {
  const scope = left.match == null ? "rack" : "match";
  const share = Math.round(left[scope] * 100);
  return [
    h("b", {}, `${share}%`),
    h(
      "div",
      {},
      label(`Estimate: chance to win the ${scope}`),
      h("span", { class: "meter", style: `--share: ${left[scope] / (left[scope] + right[scope])}` }),
    ),
    h("b", {}, `${100 - share}%`),
  ];
}
