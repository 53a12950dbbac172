// The cards and the deck to hand. One's own, and the match in play, are kept in this browser.
import { get } from "../lib/api.js";
import { toast } from "../lib/ui.js";

const KEY = "cueref.break-and-run";
const FORMAT = 1;

function recall() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

const isNewer = (stored) => stored.format > FORMAT;

export const kept = { cards: [], deck: null, match: null, ...(isNewer(recall()) ? {} : recall()) };

/** Only what changed is written, so that two tabs don't undo each other's work. */
export function keep(changes) {
  Object.assign(kept, changes);
  const stored = recall();
  if (isNewer(stored)) return toast("This browser holds cards from a newer cueref, so nothing is saved.", "warn");
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...stored, ...changes, format: FORMAT }));
  } catch {
    toast("This browser won't save anything, so a reload will lose it.", "warn");
  }
}

export const shelf = { generated: null, deck: null, players: [] };

export async function loadShelf() {
  if (shelf.generated) return;
  const [{ cards }, deck] = await Promise.all([get("/break-and-run/cards"), get("/break-and-run/deck")]);
  Object.assign(shelf, { generated: cards, deck });
}

export async function loadPlayers() {
  shelf.players = (await get("/statistics/players")).players;
}

export const cardGroups = () => ({
  Earned: shelf.players.map((player) => player.card).filter(Boolean),
  Yours: kept.cards,
  Generated: shelf.generated,
});

export const currentDeck = () => kept.deck ?? shelf.deck;
