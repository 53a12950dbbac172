// Kelly pool: each player sees their own pea, on their own phone or on this device passed round.
import { get, post } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { localOnly } from "../lib/pairing.js";
import { peaCard } from "../lib/pea.js";
import { button, dialog } from "../lib/ui.js";

export async function showPeas(match) {
  const [links, { lan }] = await Promise.all([post(`/matches/${match.id}/pea-links`), get("/pairing")]);
  const body = h("div", { class: "stack" });
  const seen = new Set();

  const alone = (...content) =>
    fill(body, content, button("Hide it, and pass the device on", list, { class: "primary" }));

  async function reveal({ player, secret }) {
    seen.add(player);
    alone(peaCard(await get(`/peas/${secret}`)));
  }

  const code = ({ player, qr }) =>
    alone(
      lan
        ? h(
            "div",
            { class: "state" },
            h("h2", { class: "name" }, `For ${player} only`),
            h("img", { class: "qr", src: qr, alt: "The code to scan" }),
          )
        : localOnly(),
    );

  function list() {
    const row = (link) =>
      h(
        "div",
        { class: "row" },
        h("b", { class: "grow name" }, link.player),
        button("Show", () => reveal(link), {
          picture: seen.has(link.player) ? "check" : "eye",
          "aria-label": `Show the pea of ${link.player}`,
        }),
        button("Phone", () => code(link), { picture: "phone", "aria-label": `Send to the phone of ${link.player}` }),
      );
    fill(
      body,
      h("p", { class: "quiet" }, "Pass this device round, or let each player scan their own code."),
      links.map(row),
    );
  }

  list();
  dialog("The peas", () => body);
}
