// The referee's console.
import { get } from "../lib/api.js";
import { shotClock } from "../lib/clock.js";
import { diagram } from "../lib/diagram.js";
import { $, fill, h, redraw } from "../lib/dom.js";
import { cameraNotices, livePicture } from "../lib/picture.js";
import { changeNotice, enter, isPlay } from "../lib/rulings.js";
import { scoreboard } from "../lib/score.js";
import { startTablePage, tableId } from "../lib/table-page.js";
import { actionButtons, clockButtons } from "./actions.js";
import { quickShots } from "./by-hand.js";
import { history, lastRuling, whatNext } from "./call.js";
import { newMatchForm } from "./new-match.js";
import { announce, soundButton } from "./sound.js";

const LISTED_SHOTS = 5;
const RETRY_MS = 1000;

const picture = livePicture(tableId, { width: 640 });
const clock = shotClock();
let state;
let log = { key: null, plays: [] };

async function send(item) {
  const { changed } = await enter(state.match.id, item);
  fill($("#changes"), ["correction", "undo", "redo"].includes(item.kind) && changeNotice(changed));
}

const logKey = ({ id, revision }) => `${id} ${revision}`;

/** The socket carries only the last shot, so the list is fetched whenever the match changes. */
async function loadLog(match) {
  const key = logKey(match);
  if (key === log.key) return;
  log = { key, plays: log.key?.startsWith(match.id) ? log.plays : [] };
  const items = await get(`/matches/${match.id}/shots`).catch(() => null);
  if (key !== log.key) return;
  if (items) log.plays = items.filter((item) => isPlay(item) && !item.void);
  else log.key = match.id;
  setTimeout(draw, items ? 0 : RETRY_MS);
}

function tableNow({ match, calibration, layout, last_shot, camera }) {
  const view = match?.state;
  const seen = camera.status === "online" && layout ? layout : view;
  const ghosts = view?.placements.map(({ name, what, mm }) => ({ [what]: name, mm }));
  return {
    table: calibration ?? view?.table,
    game: view?.game,
    balls: seen?.balls,
    pins: seen?.pins,
    ghosts,
    paths: layout?.moving ? {} : last_shot?.shot.paths,
    on: view?.on.length === 1 ? view.on : [],
    pocket: view?.declared?.call?.pocket,
  };
}

function drawMatch(match) {
  const { state: view } = match;
  loadLog(match);
  // A foul that waits for a person's word stays in front, even when play has gone on.
  const shown = log.plays.find((item) => item.n === match.pending[0]) ?? match.last;
  const lastStroke = log.plays.findLast(
    (item) => item.shot.kind === "stroke" && item.ruling.game_number === view.game_number,
  );
  const { status } = state.camera;
  const byHand = status === "online" ? !state.calibration : status !== "connecting";
  redraw($("#score"), view, () => scoreboard(match));
  redraw($("#next"), view, whatNext);
  redraw($("#ruling"), [match.id, shown], () => lastRuling(match, shown, send));
  redraw($("#actions"), { match, lastStroke }, (now) => actionButtons(now, send));
  redraw($("#by-hand"), byHand && view, () => byHand && view.actions.includes("shot") && quickShots(match, send));
  redraw($("#history"), log.plays.slice(-LISTED_SHOTS), (items) => history(match, items.toReversed()));
  clock.show(state.clock);
  $("#clock").hidden = !state.clock || view.over;
  if (state.clock)
    redraw(
      $("#clock-keys"),
      { running: state.clock.running, extensions: state.clock.extensions_left[view.turn] ?? 0 },
      clockButtons,
    );
}

function draw() {
  const playing = Boolean(state.match?.state);
  $("#console").classList.toggle("idle", !playing);
  $("#console").classList.toggle("no-camera", state.camera.status === "none");
  picture.update(state);
  const table = tableNow(state);
  const placed = [table.balls, table.pins, table.ghosts].flat().some((item) => item?.mm);
  $("#diagram").hidden = !placed && !state.calibration;
  redraw($("#diagram"), table, diagram);
  redraw($("#camera-notices"), [state.camera.warnings, state.notice], () => cameraNotices(state));
  redraw($("#start"), playing, () => !playing && [h("h2", {}, "Start a match"), newMatchForm()]);
  if (playing) drawMatch(state.match);
}

startTablePage(() => {
  fill($("#picture"), picture.element);
  fill($("#sound"), soundButton());
  $("#clock").prepend(clock.element);
  return {
    onState(next) {
      if (next.match?.id !== state?.match?.id) fill($("#changes"));
      state = next;
      draw();
    },
    onRuling: ({ shot }) => announce(shot),
    onStroke: () => fill($("#changes")),
  };
});
