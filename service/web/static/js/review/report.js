// The match report, to print or save.
import { apiUrl, get } from "../lib/api.js";
import { $, fill, h } from "../lib/dom.js";
import { isPlay, sentenceOf, verdictChip } from "../lib/rulings.js";
import { scoreboard } from "../lib/score.js";
import { button, emptyState, linkButton, startPage } from "../lib/ui.js";
import { dateText, gameTitle, matchTitle, timeText } from "../lib/words.js";

const path = `/matches/${encodeURIComponent($("#report").dataset.id)}`;

const table = (headings, rows) =>
  h(
    "div",
    { class: "panel sheet" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", {}, text)),
        ),
      ),
      h(
        "tbody",
        {},
        rows.map((cells) =>
          h(
            "tr",
            {},
            cells.map((cell) => h("td", {}, cell)),
          ),
        ),
      ),
    ),
  );

const named = (text) => h("span", { class: "name" }, text);

startPage(async () => {
  const { match, players, shots } = await get(`${path}/report`);
  const plays = shots.filter(isPlay);
  const timed = plays.some((item) => item.shot.start != null);
  const save = (label, suffix) =>
    linkButton(label, apiUrl(`${path}/export.${suffix}`), { picture: "download", download: true });
  const shotRow = (item, index) => [
    h("a", { href: `/review/${match.id}?shot=${item.n}` }, String(index + 1)),
    ...(timed ? [item.shot.start == null ? "" : timeText(item.shot.start)] : []),
    verdictChip(item),
    named(sentenceOf(item)),
  ];
  fill(
    $("#report"),
    h(
      "header",
      { class: "row spread" },
      h(
        "div",
        {},
        h("span", { class: "eyebrow" }, "Match report"),
        h("h1", { class: "name" }, matchTitle(match)),
        h("span", { class: "quiet" }, `${gameTitle(match)} · ${dateText(match.started)}`),
      ),
      h(
        "div",
        { class: "row no-print" },
        button("Print", () => print(), { picture: "print", class: "primary" }),
        save("CSV", "csv"),
        save("JSON", "json"),
      ),
    ),
    match.state && scoreboard(match),
    players.length > 0 &&
      table(
        ["Player", "Shots", "Pots", "Fouls"],
        players.map(({ name, shots: played, pots, fouls }) => [named(name), ...[played, pots, fouls].map(String)]),
      ),
    plays.length > 0
      ? table(["Shot", ...(timed ? ["Time"] : []), "Call", "Ruling"], plays.map(shotRow))
      : emptyState("table", "No shot yet"),
  );
});
