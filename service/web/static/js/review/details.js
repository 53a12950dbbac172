// One shot's ruling, its rule, its margins and its events, and the ways to correct it.
import { api, apiUrl } from "../lib/api.js";
import { ballRow } from "../lib/balls.js";
import { h } from "../lib/dom.js";
import { correctedShot, factsOf, marginsOf } from "../lib/facts.js";
import { BALL_SETS, numbersTo } from "../lib/picker.js";
import { putBack } from "../lib/put-back.js";
import { rulingCard, verdictButtons } from "../lib/rulings.js";
import { askFacts } from "../lib/shot-form.js";
import { ask, button, checkbox, choices, linkButton, notice, reporting } from "../lib/ui.js";
import { capital, eventText, RULES } from "../lib/words.js";

const RACKS = { "9-ball": numbersTo(9), snooker: BALL_SETS.snooker, skittles: BALL_SETS.skittles };

const part = (title, ...content) => h("div", { class: "stack tight" }, h("span", { class: "eyebrow" }, title), content);

function evidence({ shot, ruling }) {
  const margins = marginsOf(shot);
  return [
    ruling && part("The rule", h("p", {}, `${capital(ruling.rule)} (${RULES[ruling.preset]} rules)`)),
    shot.before &&
      part(
        "The margin",
        margins.map(({ text }) => h("p", {}, capital(text))),
        margins.length === 0 && h("p", { class: "quiet" }, "No split hit or near miss was measured."),
      ),
    shot.rivals.length > 0 &&
      part(
        "It could also be",
        shot.rivals.map(({ reason, weight }) => h("p", {}, `${capital(reason)} (${Math.round(weight * 100)}%)`)),
      ),
  ];
}

function eventList({ events, start }, seek) {
  const row = (event) =>
    button(
      [
        ballRow(event.balls ?? [event.by ?? event.ball].filter(Boolean), { values: false }),
        h("span", { class: "grow" }, eventText(event)),
        event.t != null && h("span", { class: "quiet small" }, `${(event.t - start).toFixed(2)} s`),
      ],
      () => event.t != null && seek(event.t),
      { class: "plain" },
    );
  return part(
    "What happened",
    events.length > 0
      ? h("div", { class: "events" }, events.map(row))
      : h("p", { class: "quiet" }, "No ball touched another, or a cushion."),
  );
}

function corrections(match, item, decide) {
  const { shot, ruling } = item;
  const balls = shot.before?.map((each) => each.ball) ?? RACKS[match.game] ?? BALL_SETS.pool;
  const editFacts = () =>
    askFacts(
      {
        title: "What really happened?",
        label: "Correct it",
        game: match.game,
        balls,
        facts: factsOf(shot.events),
        call: shot.call,
      },
      (facts) => decide({ entry: correctedShot(shot, facts) }),
    );
  const editShooter = () =>
    ask(
      "Who played this shot?",
      choices(
        "Shooter",
        "shooter",
        match.players.map((name) => [name, name]),
        ruling.player,
      ),
      "Correct it",
      (data) => decide({ shooter: data.get("shooter") }),
    );
  return [
    verdictButtons(item, decide),
    shot.kind === "stroke" && !item.void && button("Correct a fact", editFacts, { picture: "edit", key: "E" }),
    !item.void && button("Shooter", editShooter, { picture: "swap" }),
    button(item.void ? "Bring it back" : "Strike it out", () => decide({ void: !item.void }), {
      picture: item.void ? "undo" : "cross",
    }),
  ];
}

/** `decide` gets a correction; `seek` moves the picture, where there is one. */
export function details(match, item, { decide, seek, hasClip, hasCamera }) {
  const path = `/matches/${match.id}/shots/${item.n}`;
  const keep = checkbox("Disputed: keep its recording", {
    checked: item.disputed,
    onchange: reporting(({ target }) => api(target.checked ? "POST" : "DELETE", `${path}/dispute`)),
  });
  return [
    rulingCard(item, item.ruling && corrections(match, item, decide)),
    item.ruling?.warnings.map((text) => notice("warn", text)),
    h(
      "div",
      { class: "panel stack" },
      evidence(item),
      eventList(item.shot, seek),
      h(
        "div",
        { class: "keys" },
        hasClip &&
          linkButton("Export the clip", apiUrl(`${path}/clip.mp4`, { drawn: true }), {
            picture: "download",
            download: `shot-${item.n}.mp4`,
          }),
        hasCamera && item.shot.before && button("Put the balls back", () => putBack(match, item.shot.before)),
      ),
      hasClip && match.table && keep,
    ),
  ];
}
