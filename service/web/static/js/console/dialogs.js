// The console's questions. Each takes the match, and `send`, which enters an item in its log.
import { api } from "../lib/api.js";
import { ball } from "../lib/balls.js";
import { diagram } from "../lib/diagram.js";
import { fill, h } from "../lib/dom.js";
import { ballButtons, inOrder } from "../lib/picker.js";
import { wholeShot } from "../lib/rulings.js";
import { ballsInPlay, hasPoints, kindsOf, sides } from "../lib/score.js";
import { tablePath } from "../lib/table-page.js";
import { ask, button, choices, dialog, field, reporting } from "../lib/ui.js";
import { capital, FOULS } from "../lib/words.js";

export const declaration = (view, said) => ({ ...view.declared, ...said, kind: "declaration" });

/** A dialog of buttons. `options` are [label, action] pairs, or anything else to show between them. */
export const menu = (title, options) =>
  dialog(title, (close) =>
    h(
      "div",
      { class: "stack tight" },
      options.map((option) =>
        Array.isArray(option)
          ? button(h("span", { class: "name" }, option[0]), () => Promise.resolve(option[1]()).then(close))
          : option,
      ),
    ),
  );

export const pickPlayer = (title, view, action) =>
  menu(
    title,
    view.players.map(({ name }) => [name, () => action(name)]),
  );

export function callPocket({ state: view }, send) {
  const balls = inOrder(view.on.length > 0 ? view.on : kindsOf(ballsInPlay(view)));
  dialog("Call the shot", (close) => {
    const body = h("div", { class: "stack" });
    function draw(called) {
      const onPocket = reporting((pocket) =>
        send(declaration(view, { call: { ball: called, pocket }, safety: false })).then(close),
      );
      fill(
        body,
        ballButtons(balls, draw, called),
        h("p", { class: "quiet" }, "Tap the pocket. The head end is on the left."),
        diagram({ ...view, on: [called], onPocket }),
      );
    }
    draw(view.declared?.call?.ball ?? balls[0]);
    return body;
  });
}

/** The fouls that a camera can't see: on the stroke just played, or between strokes. */
export function callFoul(match, send, lastStroke) {
  const { state: view } = match;
  const now = (event) => () => send({ kind: "touch", source: "person", events: [event] });
  const onLast = (event) => async () => {
    const { shot } = await wholeShot(match.id, lastStroke.n);
    return send({
      kind: "correction",
      id: lastStroke.n,
      entry: { ...shot, verdict: null, events: [...shot.events, event] },
    });
  };
  const title = (text) => h("span", { class: "eyebrow name" }, text);
  const last = lastStroke && [
    title(`On the last stroke, by ${lastStroke.ruling.player}`),
    [FOULS.push, onLast({ type: "push" })],
    [FOULS.double_hit, onLast({ type: "foul", foul: "double_hit" })],
    ["Another foul on that stroke", onLast({ type: "foul", foul: "called" })],
  ];
  menu("Call a foul", [
    title(`Now, by ${view.turn}`),
    ["Touched a ball", now({ type: "touch", ball: "cue" })],
    ["Another foul", now({ type: "foul", foul: "called" })],
    ...(last || []),
  ]);
}

/** Brings the game back in step with the table. */
export function setPosition({ state: view }, send) {
  const all = sides(view);
  const up = inOrder(ballsInPlay(view)).filter((name) => name !== "cue");
  const groups = view.balls.some((each) => each.ball === "black") ? ["reds", "yellows"] : ["solids", "stripes"];
  const content = [
    hasPoints(view) &&
      h(
        "div",
        { class: "fields" },
        all.map((side) =>
          field(side.name, h("input", { name: "score", type: "number", min: 0, value: side.score, required: true })),
        ),
      ),
    view.game === "8-ball" &&
      choices(
        `${all[0].name} is on`,
        "group",
        [["", "An open table"], ...groups.map((group) => [group, capital(group)])],
        all[0].group ?? "",
      ),
    view.game !== "skittles" &&
      h(
        "div",
        { class: "facts" },
        choices(
          "On the table",
          "ball",
          up.map((name) => [name, ball(name)]),
          up,
        ),
      ),
    choices(
      "Ball in hand",
      "hand",
      [["none", "No"], ["anywhere", "Anywhere"], hasPoints(view) ? ["D", "In the D"] : ["kitchen", "In the kitchen"]],
      view.ball_in_hand ?? "none",
    ),
  ];
  ask("Set the position", content, "Set it", (data) => {
    const group = data.get("group");
    const bySide = (values) => Object.fromEntries(values.map((value, index) => [all[index].names[0], value]));
    return send({
      kind: "position",
      scores: hasPoints(view) ? bySide(data.getAll("score").map(Number)) : null,
      groups: group === null ? null : bySide(group ? [group, groups.find((other) => other !== group)] : []),
      balls:
        view.game === "skittles"
          ? null
          : view.balls.filter((each) => each.ball === "cue" || data.getAll("ball").includes(each.ball)),
      ball_in_hand: data.get("hand"),
    });
  });
}

export const endMatch = () =>
  ask("End the match?", h("p", {}, "It stays under Review, with its score and its clips."), "End it", () =>
    api("DELETE", `${tablePath}/match`),
  );
