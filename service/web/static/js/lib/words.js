// The words for the referee's codes.
import { baseName } from "./balls.js";

export const GAMES = {
  "8-ball": { label: "8-ball", unit: "Rack", ball: "8" },
  "9-ball": { label: "9-ball", unit: "Rack", ball: "9" },
  snooker: { label: "Snooker", unit: "Frame", ball: "red" },
  skittles: { label: "Skittle pins", unit: "Game" },
  kelly: { label: "Kelly pool", unit: "Game", ball: "unknown" },
};

export const RULES = { house: "House", wpa: "WPA", wpbsa: "WPBSA" };

export const TABLE_SIZES = [
  ["", "Auto"],
  ["7ft", "7 ft"],
  ["8ft", "8 ft"],
  ["9ft", "9 ft"],
  ["10ft", "10 ft"],
  ["12ft", "12 ft"],
];

export const IN_HAND = {
  anywhere: "Ball in hand",
  kitchen: "Ball in hand, in the kitchen",
  D: "Ball in hand, in the D",
};

export const FOULS = {
  no_contact: "No ball hit",
  wrong_ball: "Wrong ball first",
  no_rail: "No rail after contact",
  scratch: "Cue ball potted",
  off_table: "Off the table",
  touch: "Ball touched",
  push: "Push stroke",
  double_hit: "Double hit",
  balls_moving: "Balls still moving",
  misplaced: "Cue ball misplaced",
  inside_kitchen: "Ball hit inside the kitchen",
  soft_break: "Illegal break",
  wrong_pot: "Wrong ball potted",
  not_nominated: "No colour nominated",
  reds_twice: "Red played twice running",
  opening_cushion: "No cushion on the opening shot",
  cue_pin: "Pin felled by the cue ball",
  black_pin: "Black pin down",
  no_score: "No score",
  pin_snooker: "No hit from a pin snooker",
  over_target: "Over 126",
  called: "Called by the referee",
};

export const foulReason = (ruling) => FOULS[ruling.fouls[0] ?? ruling.advised[0]] ?? ruling.rule;

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const theBall = (name) => (name === "cue" ? "the cue ball" : `the ${baseName(name)}`);

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const gameTitle = ({ game, rules }) =>
  game ? `${GAMES[game].label} · ${RULES[rules]} rules` : "No game: events only";

export const matchTitle = ({ players, title }) =>
  players?.length ? players.join(players.length === 2 ? " v " : ", ") : title;

export const dateText = (unixS) =>
  new Date(unixS * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const timeText = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export function eventText(event) {
  const texts = {
    ball: () => `${theBall(event.balls[0])} hit ${theBall(event.balls[1])}`,
    cushion: () => `${theBall(event.ball)} hit a cushion`,
    pocket: () => `${theBall(event.ball)} dropped${event.pocket ? `, ${event.pocket.replace("-", " ")}` : ""}`,
    pin: () => `${theBall(event.pin)} pin fell to ${theBall(event.by)}`,
    off_table: () => `${theBall(event.ball ?? event.pin)} left the table`,
    touch: () => `${theBall(event.ball ?? event.pin ?? "cue")} was moved by hand`,
    push: () => FOULS.push,
    foul: () => FOULS[event.foul],
  };
  return capital(texts[event.type]());
}
