// What the preview shows while no match is being played.
import { numbersTo } from "../lib/picker.js";

export const SAMPLE = {
  game: "9-ball",
  race_to: 7,
  game_number: 8,
  players: [
    { name: "Player 1", side: 0, games: 4 },
    { name: "Player 2", side: 1, games: 3 },
  ],
  turn: "Player 1",
  on: ["3"],
  balls: numbersTo(9)
    .slice(2)
    .map((ball) => ({ ball })),
};
