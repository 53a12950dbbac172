// Follows one table over its WebSocket, and reconnects for ever.
import { apiUrl } from "./api.js";
import { showOffline } from "./ui.js";

const SILENCE_MS = 3000; // three missed heartbeats: the connection is dead, though it may look open
const RETRY_MS = 500; // an overlay must be right again within 2 s of a restart

let clockOffsetS = 0;

/** The service's clock in Unix seconds, which a phone's own may differ from by minutes. */
export const serviceNow = () => Date.now() / 1000 + clockOffsetS;

/**
 * Calls `onState(state)` with the whole table after each change, `onRuling(message)` for each new shot, `onStroke()`
 * when a stroke begins, and `onOnline(boolean)`. Returns a function that stops it.
 */
export function followTable(id, { onState, onRuling, onStroke, onOnline, role } = {}) {
  let socket;
  let timer;
  let state;

  function stop() {
    clearTimeout(timer);
    socket.onmessage = socket.onclose = null;
    socket.close();
  }

  function setOnline(online) {
    showOffline(!online);
    onOnline?.(online);
  }

  function retry() {
    stop();
    setOnline(false);
    timer = setTimeout(connect, RETRY_MS);
  }

  function receive(event) {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
    const message = JSON.parse(event.data);
    clockOffsetS = message.now - Date.now() / 1000;
    if (message.type === "state") setOnline(true);
    if (message.type === "state" || message.type === "change") {
      state = message.state ?? { ...state, ...message.change };
      onState?.(state);
    } else if (message.type === "ruling") onRuling?.(message);
    else if (message.type === "stroke") onStroke?.();
  }

  function connect() {
    socket = new WebSocket(apiUrl(`/tables/${encodeURIComponent(id)}/ws`, { role }).replace("http", "ws"));
    socket.onmessage = receive;
    socket.onclose = retry;
    timer = setTimeout(retry, SILENCE_MS);
  }

  connect();
  return stop;
}
