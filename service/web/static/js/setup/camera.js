// Choosing a camera.
import { api, get } from "../lib/api.js";
import { h, redraw } from "../lib/dom.js";
import { tablePath } from "../lib/table-page.js";
import { ask, button, field, form, notice, toast } from "../lib/ui.js";
import { heading, save, saving } from "./step.js";

function facts({ status, size_wh, fps }) {
  return (
    status === "online" &&
    size_wh &&
    notice("good", `Receiving ${size_wh.join(" × ")}${fps ? ` at ${fps} frames a second` : ""}.`)
  );
}

function removeTable() {
  ask(
    "Remove this table?",
    h("p", {}, "Its camera settings and its calibration go with it."),
    "Remove it",
    async () => {
      await api("DELETE", tablePath);
      location.assign("/");
    },
  );
}

export async function cameraStep({ settings }) {
  let cameras = await get("/cameras");
  let chosen = settings.source;
  const list = h("div", { class: "stack tight" });
  const status = h("div", { class: "stack" });
  const address = h("input", {
    name: "source",
    required: true,
    placeholder: "rtsp://user:password@192.168.1.20/stream",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const connect = form(
    async (data) => {
      await save({ source: data.get("source").trim() });
      address.value = "";
    },
    field(
      "Or a network camera's address",
      h("div", { class: "row" }, h("div", { class: "grow" }, address), h("button", { type: "submit" }, "Connect")),
    ),
  );
  const sources = (current) => {
    const listed = !current || cameras.some(({ source }) => source === current);
    return [
      ...cameras,
      ...(listed ? [] : [{ source: current, name: current }]),
      { source: null, name: "No camera: score by hand" },
    ].map(({ source, name }) =>
      button(h("span", { class: "name" }, name), () => source === current || save({ source }), {
        picture: source ? "camera" : "edit",
        class: "source",
        "aria-pressed": source === current,
      }),
    );
  };
  const drawList = () => redraw(list, [chosen, cameras], () => sources(chosen));
  async function lookAgain() {
    cameras = await get("/cameras");
    if (cameras.length === 0) toast("No USB camera is plugged in to the computer that runs cueref.", "info");
    drawList();
  }
  return {
    content: [
      heading(
        "Choose a camera",
        "It should see the whole table, with all six pockets, from as high as you can mount it.",
      ),
      field("The table's name", saving(h("input", { name: "name", value: settings.name, maxlength: 40 }))),
      list,
      button("Look for a USB camera", lookAgain, { picture: "zoom" }),
      connect,
      status,
      h(
        "details",
        {},
        h("summary", { class: "quiet small" }, "Remove this table"),
        button("Remove this table", removeTable, { class: "danger" }),
      ),
    ],
    update({ settings, camera }) {
      chosen = settings.source;
      drawList();
      redraw(status, { status: camera.status, size_wh: camera.size_wh, fps: Math.round(camera.fps ?? 0) }, facts);
    },
  };
}
