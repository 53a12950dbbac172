// Replay review of one match, live or from a video.
import { get } from "../lib/api.js";
import { diagram } from "../lib/diagram.js";
import { $, fill, h, redraw } from "../lib/dom.js";
import { changeNotice, correct, enter, isPlay, wholeShot } from "../lib/rulings.js";
import { followTable } from "../lib/socket.js";
import { button, emptyState, linkButton, notice, reporting, startPage } from "../lib/ui.js";
import { dateText, gameTitle, matchTitle } from "../lib/words.js";
import { details } from "./details.js";
import { shotPlayer } from "./player.js";
import { FILTERS, filterChoices, shotCard } from "./timeline.js";

const path = `/matches/${encodeURIComponent($("#match").dataset.id)}`;
let match;
let items = [];
let filter = "all";
let selected = Number.parseInt(new URLSearchParams(location.search).get("shot"), 10);
let changed = [];
let player = null;
let hasCamera = false;

const listed = () => items.filter(FILTERS[filter].test);

function heading() {
  const undo = () => enter(match.id, { kind: "undo" }).then(showChanges);
  return [
    h(
      "div",
      {},
      h("h1", { class: "name" }, matchTitle(match)),
      h("span", { class: "quiet" }, `${gameTitle(match)} · ${dateText(match.started)}`),
    ),
    h(
      "div",
      { class: "row" },
      button("", () => move(-1), { picture: "back", key: "[", "aria-label": "Previous shot" }),
      button("", () => move(1), { picture: "forward", key: "]", "aria-label": "Next shot" }),
      changed.length > 0 && button("Undo", undo, { picture: "undo", key: "U" }),
      linkButton("Report", `/review/${match.id}/report`, { picture: "print" }),
      match.table && !match.ended && linkButton("Console", `/tables/${match.table}/console`, { picture: "flag" }),
    ),
  ];
}

function drawTimeline() {
  const shown = listed();
  const ids = changed.map(({ id }) => id);
  redraw($("#match"), [match.id, match.ended, ids.length > 0], heading);
  redraw($("#filters"), [items, filter], () => filterChoices(items, filter));
  redraw($("#shots"), [shown, selected, ids], () =>
    shown.map((item) =>
      shotCard(item, { selected: item.n === selected, changed: ids.includes(item.n) }, () => select(item.n)),
    ),
  );
  redraw(
    $("#nothing"),
    [shown.length, filter],
    () => shown.length === 0 && emptyState("table", FILTERS[filter].none ?? "No shot yet"),
  );
  $("#shot").hidden = shown.length === 0;
}

function withoutRecording({ table, before, pins_before, paths }, source) {
  const text =
    source === "camera"
      ? "There is no recording of this shot."
      : "This shot was entered without a camera, so there is no recording of it.";
  return [diagram({ table, game: match.game, balls: before ?? [], pins: pins_before, paths }), notice("info", text)];
}

async function drawShot() {
  const n = selected;
  const item = await wholeShot(match.id, n);
  if (player?.n !== n) {
    const clip = item.source === "camera" && (await get(`${path}/shots/${n}/clip`).catch(() => null));
    if (n !== selected) return;
    player = {
      n,
      ...(clip ? shotPlayer(match.id, item.shot, clip) : { element: withoutRecording(item.shot, item.source) }),
    };
    fill($("#player"), player.element);
  }
  if (n !== selected) return;
  const decide = (change) => correct(match.id, n, change).then(showChanges);
  redraw($("#details"), [item, hasCamera], () =>
    details(match, item, { decide, seek: (t) => player.seek?.(t), hasClip: Boolean(player.seek), hasCamera }),
  );
}

async function select(n) {
  selected = n;
  history.replaceState(null, "", `?shot=${n}`);
  drawTimeline();
  const card = $("#shots [aria-current]");
  $("#shots").scrollLeft = card ? card.offsetLeft - ($("#shots").clientWidth - card.clientWidth) / 2 : 0;
  await drawShot();
}

function move(step) {
  const next = listed()[listed().findIndex((item) => item.n === selected) + step];
  return next && select(next.n);
}

/** The newest shot of a live match is the one in dispute; a video is watched from its start. */
function keepSelection() {
  const kept = listed().find((item) => item.n === selected) ?? listed().at(match.table && !match.ended ? -1 : 0);
  return kept ? select(kept.n) : drawTimeline();
}

async function load() {
  let all;
  [match, all] = await Promise.all([get(path), get(`${path}/shots`)]);
  items = all.filter(isPlay).map((item, index) => ({ ...item, number: index + 1 }));
  // A shot that has just been overruled stays in view, though the filter no longer fits it.
  if (items.some((item) => item.n === selected) && !listed().some((item) => item.n === selected)) filter = "all";
  $("#content").hidden = false;
  await keepSelection();
}

function showChanges(reply) {
  changed = reply.changed;
  fill($("#changes"), changeNotice(changed));
  return load();
}

$("#filters").addEventListener(
  "change",
  reporting(({ target }) => {
    filter = target.value;
    return keepSelection();
  }),
);

startPage(async () => {
  await load();
  if (!match.table || match.ended) return;
  followTable(match.table, {
    onState: reporting((state) => {
      const had = hasCamera;
      hasCamera = state.camera.status === "online" && Boolean(state.calibration);
      return (had !== hasCamera || (state.match?.id === match.id && state.match.revision !== match.revision)) && load();
    }),
  });
});
