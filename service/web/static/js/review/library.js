// The matches to review, and the videos being refereed.
import { api, get, post } from "../lib/api.js";
import { $, h, icon, redraw } from "../lib/dom.js";
import { chosenGame, gameFields, gamePicture } from "../lib/game-form.js";
import { ask, button, chip, emptyState, field, linkButton, notice, reporting, select, startPage } from "../lib/ui.js";
import { dateText, gameTitle, matchTitle, TABLE_SIZES } from "../lib/words.js";
import { uploadVideo } from "./upload.js";

const POLL_MS = 1000;

const job = (name, label, share, cancel) =>
  h(
    "div",
    { class: "panel stack tight" },
    h("div", { class: "row" }, h("b", { class: "grow name" }, name), button("Cancel", cancel)),
    h("progress", { value: share, "aria-label": label }),
    h("span", { class: "quiet small" }, label),
  );

function videoCard({ id, name, status, message, match }) {
  if (status === "queued" || status === "running") {
    const card = job(name, status === "queued" ? "Waiting for its turn" : "Watching the video", 0, () =>
      post(`/videos/${id}/cancel`),
    );
    $("progress", card).dataset.video = id;
    return card;
  }
  const remove = () =>
    ask("Remove this video?", h("p", { class: "name" }, `cueref's copy of ${name} is deleted.`), "Remove it", () =>
      api("DELETE", `/videos/${id}`),
    );
  return h(
    "div",
    { class: "panel stack tight" },
    h(
      "div",
      { class: "row" },
      h("b", { class: "grow name" }, name),
      status === "cancelled" && chip("Cancelled"),
      match && linkButton("Open", `/review/${match}`, { class: "primary" }),
      button("", remove, { picture: "cross", class: "plain", "aria-label": `Remove ${name}` }),
    ),
    message && notice(status === "failed" ? "bad" : "warn", message),
  );
}

function matchRow(match) {
  const live = match.table && !match.ended;
  return h(
    "a",
    { class: "match-row", href: `/review/${match.id}` },
    match.game ? gamePicture(match.game) : icon("eye"),
    h(
      "div",
      { class: "grow" },
      h("h3", { class: "name" }, matchTitle(match)),
      h("span", { class: "quiet small" }, `${gameTitle(match)} · ${dateText(match.started)}`),
    ),
    live ? chip("Live", "good", "camera") : match.video && chip("Video"),
  );
}

async function refresh() {
  const [matches, videos] = await Promise.all([get("/matches"), get("/videos")]);
  redraw($("#matches"), matches, () =>
    matches.length > 0
      ? matches.map(matchRow)
      : emptyState("replay", "Nothing to review yet", "Play a match at a table, or drop in a video."),
  );
  redraw(
    $("#videos"),
    videos.map(({ progress, ...rest }) => rest),
    (all) => all.map(videoCard),
  );
  for (const { id, progress } of videos) $(`[data-video="${id}"]`)?.setAttribute("value", progress);
}

async function send(file, query) {
  const cancelling = new AbortController();
  const card = job(file.name, "Sending", 0, () => cancelling.abort());
  $("#sending").append(card);
  await uploadVideo(file, query, (share) => $("progress", card).setAttribute("value", share), cancelling.signal)
    .then(refresh)
    .finally(() => card.remove());
}

function offer(file) {
  if (!file) return;
  const extras = (game) =>
    h(
      "div",
      { class: "fields" },
      field("Table size", select("table", TABLE_SIZES)),
      game === "kelly" && field("Peas, in order of play", h("input", { name: "peas", placeholder: "4,11,7" })),
    );
  ask(file.name, gameFields({}, { optional: true, extras }), "Referee it", (data) => {
    const { game, rules, players } = chosenGame(data);
    if (players?.some((name) => name.includes(","))) throw new Error("Take the comma out of the player's name.");
    reporting(send)(file, {
      game,
      rules,
      players: players?.join(","),
      table: data.get("table") || null,
      peas: data.get("peas") || null,
    });
  });
}

$("#drop input").addEventListener("change", ({ target }) => {
  offer(target.files[0]);
  target.value = "";
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  offer(event.dataTransfer.files[0]);
});

startPage(async () => {
  await refresh();
  $("#content").hidden = false;
  const poll = () => setTimeout(() => refresh().then(poll, poll), POLL_MS);
  poll();
});
