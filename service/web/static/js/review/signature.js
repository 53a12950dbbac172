// Who makes a change to the record, and why. The device remembers the name; a reason serves for one change.
import { get } from "../lib/api.js";
import { all, h } from "../lib/dom.js";
import { field } from "../lib/ui.js";
import { writer } from "../lib/writes.js";

const NAME_KEY = "cueref-corrected-by";

const typed = { by: localStorage.getItem(NAME_KEY) ?? "", note: "" };

function set(name, value) {
  typed[name] = value;
  for (const input of all(`[data-signs="${name}"]`)) if (input.value !== value) input.value = value;
  localStorage.setItem(NAME_KEY, typed.by);
}

/** The page has these fields, and so does each form that covers it. They all say the same. */
export function signatureFields() {
  const input = (name, attributes) =>
    h("input", {
      "data-signs": name,
      value: typed[name],
      oninput: ({ target }) => set(name, target.value),
      ...attributes,
    });
  return h(
    "div",
    { class: "fields signature" },
    field("Your name", input("by", { maxlength: 100, autocomplete: "name" })),
    field("Why", input("note", { maxlength: 1000, autocomplete: "off" })),
  );
}

/** @param {Schemas["MatchReport"]} report */
const edits = (report) => report.changes.filter((change) => change.deed !== "second_thought").length;

/**
 * Sends a signed change to the match as `shown`. `onDone` gets the reply, or nothing if the page was out of date.
 * Play may go on while a person thinks: if `stillFits` the match as it is now, the change is sent again.
 * @param {Schemas["MatchReport"]} shown
 * @param {(reply?: Schemas["EntryResult"]) => unknown} onDone
 * @param {(now: Schemas["MatchReport"]) => boolean} stillFits
 * @returns {Sender}
 */
export const signedWriter = (shown, onDone, stillFits) => async (item, route, method) => {
  const signed = { ...item, by: typed.by.trim() || null, note: typed.note.trim() || null };
  async function again(error) {
    if (error.status !== 409) throw error;
    const now = await get(`/matches/${shown.match.id}/report`);
    if (edits(now) !== edits(shown) || !stillFits(now)) throw error;
    return writer(now.match)(signed, route, method);
  }
  const reply = await writer(shown.match)(signed, route, method)
    .catch(again)
    .catch(async (error) => {
      if (error.status === 409) await onDone();
      throw error;
    });
  set("note", "");
  await onDone(reply);
  return reply;
};
