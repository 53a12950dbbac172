// One player's secret number.
import { ball } from "./balls.js";
import { h } from "./dom.js";
import { chip } from "./ui.js";

export const peaCard = ({ player, pea, alive }) =>
  h(
    "div",
    { class: "state", style: "--ball: 170px" },
    h("h2", { class: "name" }, player),
    pea
      ? [
          ball(String(pea)),
          alive ? chip("Alive: pot this ball to win", "good") : chip("Dead: your ball is down", "bad"),
        ]
      : h("p", {}, "The peas aren't dealt yet."),
  );
