// The banner over the scoreboard: a foul and its reason, a call under review, a win.
import { $, h, icon, redraw } from "../lib/dom.js";
import { isFoul, isUnsure } from "../lib/rulings.js";
import { capital, foulReason, GAMES } from "../lib/words.js";

const SHOWN_MS = { foul: 10000, legal: 5000, news: 10000, review: 60000 }; // a review is usually settled sooner
const HEADINGS = {
  foul: ["flag", "Foul"],
  legal: ["check", "No foul"],
  review: ["question", "Under review"],
  news: ["cross", "Dead"],
};

let timer;
let passing = null;
let standing = null;
let seen = null;

function draw() {
  redraw(
    $("#banner"),
    passing ?? standing,
    (now) =>
      now &&
      h("div", { class: `banner ${now.kind}` }, h("b", {}, icon(now.picture), now.heading), h("bdi", {}, now.text)),
  );
}

export function showBanner(kind, text) {
  clearTimeout(timer);
  passing = kind && { kind, text, picture: HEADINGS[kind][0], heading: HEADINGS[kind][1] };
  if (kind) timer = setTimeout(showBanner, SHOWN_MS[kind]);
  draw();
}

function message(item, overruled) {
  const { ruling } = item;
  if (isUnsure(item))
    return [
      "review",
      isFoul(item) || item.pending
        ? `Possible foul: ${foulReason(ruling).toLowerCase()}`
        : capital(ruling.doubts[0] ?? "too close to call"),
    ];
  if (isFoul(item))
    return [
      "foul",
      `${ruling.player}: ${foulReason(ruling).toLowerCase()}${ruling.penalty ? `, ${ruling.penalty} away` : ""}`,
    ];
  if (ruling.killed.length > 0) return ["news", ruling.killed.join(", ")];
  return overruled ? ["legal", "The shot stands"] : [];
}

function result(view) {
  if (!view?.over) return null;
  const text = view.match_over
    ? `${view.match_winner} wins the match`
    : `${view.winner ?? "Nobody"} wins the ${GAMES[view.game].unit.toLowerCase()}`;
  return { kind: "win", picture: "trophy", heading: "Result", text };
}

/**
 * Works from the state, not from events, so that it is right after a reconnection too.
 * Returns the shot if it has just become a settled foul.
 */
export function updateBanner(match) {
  const item = match?.last?.ruling ? match.last : null;
  const before = seen;
  const sameMatch = before?.match === match?.id;
  seen = { match: match?.id, n: item?.n ?? -1, call: item ? message(item)[0] : undefined };
  standing = result(match?.state);
  draw();
  if (before && sameMatch && before.n === seen.n && before.call === seen.call) return null;
  // After a load or an undo the last shot is old news, unless it still waits for a decision.
  const isNews = item && before && (!sameMatch || seen.n >= before.n);
  if (isNews || seen.call === "review") showBanner(...message(item, sameMatch && before.n === seen.n));
  else showBanner();
  return isNews && seen.call === "foul" ? item : null;
}
