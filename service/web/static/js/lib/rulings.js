// How a shot's ruling is shown, and a person's word on it.
import { get, post } from "./api.js";
import { h, icon } from "./dom.js";
import { firstContact } from "./facts.js";
import { button, chip, notice } from "./ui.js";
import { capital, eventText, foulReason } from "./words.js";

export const isUnsure = ({ shot, ruling, pending }) => Boolean(pending || (ruling ? ruling.review : shot.review));

export const isFilmed = ({ source }) => source !== "hand";

export const isFoul = ({ ruling }) => Boolean(ruling?.foul);

/** A stroke or a foul, as against a decision or a ball lawfully moved. */
export const isPlay = (item) => item.shot.kind === "stroke" || isFoul(item) || isUnsure(item);

export function verdict(item) {
  if (item.void) return { label: "Struck out", tone: "", picture: "minus" };
  if (item.pending) return { label: "Foul?", tone: "warn", picture: "question" };
  if (isUnsure(item))
    return { label: isFoul(item) ? "Foul, under review" : "Close call", tone: "warn", picture: "question" };
  if (isFoul(item)) return { label: "Foul", tone: "bad", picture: "flag" };
  if (item.ruling?.over && item.ruling.winner) return { label: "Won", tone: "good", picture: "trophy" };
  return item.ruling?.in_play
    ? { label: "Legal", tone: "good", picture: "check" }
    : { label: item.ruling ? "Noted" : "Seen", tone: "", picture: "eye" };
}

export function verdictChip(item) {
  const { label, tone, picture } = verdict(item);
  return chip(label, tone, picture);
}

/** To stand beside the verdict, which already says "Foul". With no game there is only what was seen. */
export function sentenceOf({ shot, ruling, pending }) {
  if (pending) return `${ruling.player} may have fouled: ${foulReason(ruling).toLowerCase()}.`;
  if (ruling) return ruling.sentence.replace(/^Foul: /, "");
  const told = [firstContact(shot.events), ...shot.events.filter((event) => event.type === "pocket")].filter(Boolean);
  return told.map((event) => `${eventText(event)}.`).join(" ") || "No ball was hit.";
}

export function rulingCard(item, ...buttons) {
  const { label, tone, picture } = verdict(item);
  const doubts = item.pending ? ["it counts only if you confirm it"] : (item.ruling?.doubts ?? []);
  return h(
    "div",
    { class: `ruling ${tone}` },
    h("span", { class: "verdict" }, icon(picture), label),
    h("p", { class: "sentence name" }, sentenceOf(item)),
    doubts.map((doubt) => h("p", { class: "quiet" }, capital(doubt))),
    item.ruling?.conflict && notice("warn", item.ruling.conflict),
    h("div", { class: "keys" }, buttons),
  );
}

/** Adds an entry or a correction to a match's log. Resolves to {match, changed}. */
export const enter = (matchId, item) => post(`/matches/${matchId}/entries`, item);

export const correct = (matchId, n, change) => enter(matchId, { kind: "correction", id: n, ...change });

export const wholeShot = (matchId, n) => get(`/matches/${matchId}/shots/${n}`);

/** Confirm (while a ruling is unsure) and overrule. `decide` gets the correction. */
export function verdictButtons(item, decide) {
  if (!item.ruling || item.void || !isPlay(item)) return [];
  if (item.pending || item.ruling.reasons.includes("foul_missed")) {
    return [
      button("It was a foul", () => decide({ verdict: "foul" }), { key: "C", class: "primary" }),
      button("No foul", () => decide({ verdict: "legal" }), { picture: "check", key: "O" }),
    ];
  }
  const [same, other] = isFoul(item) ? ["foul", "legal"] : ["legal", "foul"];
  return [
    isUnsure(item) &&
      button("Confirm", () => decide({ verdict: same }), { picture: "check", key: "C", class: "primary" }),
    button(`Overrule: ${other}`, () => decide({ verdict: other }), { picture: "swap", key: "O" }),
  ];
}

/** What a correction or an undo did to the rulings. */
export const changeNotice = (changed) =>
  changed.length > 0 &&
  notice(
    "info",
    h("b", {}, "What changed"),
    h(
      "ul",
      { class: "changes" },
      changed.map(({ text }) => h("li", {}, text)),
    ),
  );
