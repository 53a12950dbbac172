import { h } from "../lib/dom.js";
import { ask, checkbox, field } from "../lib/ui.js";
import { CardMatch } from "./match.js";
import { cardGroups, kept, loadPlayers } from "./shelf.js";

const LONGEST_RACE = 50;
const same = (one, other) => one.name === other?.name && one.origin === other.origin;

function cardSelect(name, groups, chosen) {
  const cards = Object.values(groups).flat();
  const option = (card) => h("option", { value: cards.indexOf(card), selected: same(card, chosen) }, card.name);
  const filled = Object.entries(groups).filter(([, group]) => group.length);
  return h(
    "select",
    { name },
    filled.map(([label, group]) => h("optgroup", { label }, group.map(option))),
  );
}

/** Asks who plays, starts the match, and calls `started` once the dialog has closed. `first` is a card to offer as the first player. */
export async function askForMatch(started, first) {
  await loadPlayers();
  const groups = cardGroups();
  const last = kept.match?.pairing ?? { players: groups.Generated };
  const number = (attributes) => h("input", { type: "number", inputmode: "numeric", ...attributes });
  const content = [
    h(
      "div",
      { class: "fields" },
      field("First player", cardSelect("player", groups, first ?? last.players[0])),
      field("Second player", cardSelect("player", groups, last.players[1])),
    ),
    h(
      "div",
      { class: "fields" },
      field("Race to", number({ name: "race", min: 1, max: LONGEST_RACE, value: last.race_to ?? 8, required: true })),
      field("Seed", number({ name: "seed", min: 0, max: Number.MAX_SAFE_INTEGER, placeholder: "A fresh one" })),
    ),
    checkbox("Allow five and six balls on the break", { name: "big", checked: last.big_breaks }),
    h(
      "p",
      { class: "quiet small" },
      `The same seed deals the same draws.${kept.deck ? " Your own deck is used." : ""}`,
    ),
  ];
  const box = ask("New match", content, "Start", async (data) => {
    const pairing = {
      players: data.getAll("player").map((index) => Object.values(groups).flat()[index]),
      deck: kept.deck,
      race_to: Number(data.get("race")),
      big_breaks: data.has("big"),
    };
    const match = await CardMatch.start(pairing, data.get("seed") === "" ? null : Number(data.get("seed")));
    box.addEventListener("close", () => started(match));
  });
}

/** From another tab. */
export const playWith = (card) => askForMatch(() => location.assign("#play"), card);
