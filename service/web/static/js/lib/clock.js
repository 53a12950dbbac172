// The shot clock, counted down on the service's time.
import { h } from "./dom.js";
import { serviceNow } from "./socket.js";

const TICK_MS = 100;
const HURRY_S = 10; // when a referee calls the time

/** Call `show(clock, delayS)` with the table's clock, or null to hide it. */
export function shotClock() {
  const digits = h("span", { class: "figure" });
  const element = h("div", { class: "clock", role: "timer", "aria-label": "Shot clock", hidden: true }, digits);
  let clock = null;
  let lagS = 0;

  function tick() {
    element.hidden = !clock;
    if (!clock) return;
    const left = Math.max(0, Math.ceil(clock.running ? clock.deadline - serviceNow() + lagS : clock.remaining_s));
    if (digits.textContent !== String(left)) digits.textContent = left;
    element.style.setProperty("--left", Math.min(1, left / clock.seconds));
    element.classList.toggle("hurry", left <= HURRY_S);
    element.classList.toggle("stopped", !clock.running);
  }

  setInterval(tick, TICK_MS);
  return {
    element,
    show(next, delayS = 0) {
      [clock, lagS] = [next, delayS];
      tick();
    },
  };
}
