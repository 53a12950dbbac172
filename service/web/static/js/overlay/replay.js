// The slow replay of a foul.
import { apiUrl, get } from "../lib/api.js";
import { $, fill, h, icon } from "../lib/dom.js";
import { firstContact } from "../lib/facts.js";

const RATE = 0.4;
const LEAD_S = 1.2; // of play, shown before the moment of the foul
const TAIL_S = 1.6; // and after it
const GIVE_UP_MS = 20000; // whatever goes wrong, the live picture comes back

let timer;
let latest = 0;

function moment({ shot, ruling }) {
  const find = (test) => shot.events.find(test);
  const event = {
    scratch: find((each) => each.type === "pocket" && each.ball === "cue"),
    wrong_pot: find((each) => each.type === "pocket"),
    off_table: find((each) => each.type === "off_table"),
    cue_pin: find((each) => each.by === "cue"),
    black_pin: find((each) => each.pin?.startsWith("black")),
  }[ruling.fouls[0]];
  return (event ?? firstContact(shot.events) ?? shot.events[0])?.t ?? shot.start + LEAD_S;
}

export function stopReplay() {
  latest += 1;
  clearTimeout(timer);
  fill($("#replay"));
}

export async function startReplay(matchId, item) {
  stopReplay();
  const mine = latest;
  const clip = await get(`/matches/${matchId}/shots/${item.n}/clip`).catch(() => null);
  if (!clip || mine !== latest) return;
  const middle = moment(item) - clip.start;
  const stop = () => mine === latest && stopReplay();
  const video = h("video", {
    src: `${apiUrl(clip.url)}#t=${Math.max(0, middle - LEAD_S)},${middle + TAIL_S}`,
    onplaying: () => frame.classList.add("playing"),
    onpause: stop,
    onerror: stop,
  });
  const frame = h("div", { class: "replay" }, video, h("b", {}, icon("replay"), "Replay"));
  Object.assign(video, { muted: true, autoplay: true, defaultPlaybackRate: RATE, playbackRate: RATE });
  fill($("#replay"), frame);
  timer = setTimeout(stop, GIVE_UP_MS);
}
