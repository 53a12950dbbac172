// The last steps: what this camera can call, and a phone to run the table from.
import { get } from "../lib/api.js";
import { fill, h, icon } from "../lib/dom.js";
import { pairing } from "../lib/pairing.js";
import { tablePath } from "../lib/table-page.js";
import { button, notice } from "../lib/ui.js";
import { heading } from "./step.js";

const GRADES = {
  good: { tone: "good", picture: "check", verdict: "This camera is fit to referee." },
  fair: {
    tone: "warn",
    picture: "warn",
    verdict: "This camera can referee, but more calls will be marked for review.",
  },
  poor: { tone: "bad", picture: "cross", verdict: "This camera can't be trusted yet." },
};

function finding({ grade, text, advice }) {
  const { tone, picture } = GRADES[grade];
  return h(
    "li",
    { class: tone },
    icon(picture),
    h("div", {}, h("p", {}, text), advice && h("p", { class: "quiet small" }, advice)),
  );
}

export async function checkStep() {
  const result = h("div", { class: "stack" });
  async function check() {
    const { verdict, findings } = await get(`${tablePath}/check`);
    fill(
      result,
      notice(GRADES[verdict].tone, h("b", {}, GRADES[verdict].verdict)),
      h("ul", { class: "findings" }, findings.map(finding)),
    );
  }
  await check();
  return {
    content: [h("h2", {}, "What this camera can call"), result, button("Check again", check, { picture: "replay" })],
  };
}

export async function phoneStep() {
  return {
    content: [
      heading("Pair a phone", "Then run the table from where you stand."),
      await pairing(`${tablePath}/console`),
    ],
  };
}
