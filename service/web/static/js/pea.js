// A Kelly pool player's own page. The pea stays covered until it is asked for.
import { get } from "./lib/api.js";
import { $, redraw } from "./lib/dom.js";
import { peaCard } from "./lib/pea.js";
import { button, emptyState, showFailure, startPage } from "./lib/ui.js";

const POLL_MS = 2000; // to learn of a death, or of the next game's pea
const place = $("#pea");
let shown = false;

async function draw() {
  const mine = await get(`/peas/${encodeURIComponent(place.dataset.secret)}`);
  redraw(place, [mine, shown], () => [
    shown || !mine.alive ? peaCard(mine) : emptyState("lock", mine.player, "Make sure that nobody is looking."),
    mine.alive && button(shown ? "Hide my pea" : "Show my pea", toggle, { picture: "eye", class: "primary" }),
  ]);
}

function toggle() {
  shown = !shown;
  return draw();
}

startPage(async () => {
  await draw();
  const timer = setInterval(() => draw().catch(giveUp), POLL_MS);
  function giveUp(error) {
    if (error.status !== 404) return;
    clearInterval(timer);
    showFailure(error);
  }
});
