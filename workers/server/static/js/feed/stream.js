// Following the server's events, across dropped connections and restarts.
import { url } from "../api.js";
import { on } from "../status.js";

/** Calls `receive(data)` for each event after the cursor `after`, until `signal` aborts. */
export function follow(community, after, receive, signal) {
  let source, timer;

  function close() {
    clearTimeout(timer);
    source?.close();
  }

  function open() {
    close();
    // A browser allows six connections to a host, so hidden tabs give theirs up.
    if (document.hidden || signal.aborted) return;
    source = new EventSource(url("flags/stream", { community, after }));
    for (const kind of ["flagged", "cleared", "deleted"]) {
      source.addEventListener(kind, (event) => {
        after = event.lastEventId;
        receive(JSON.parse(event.data));
      });
    }
    // EventSource gives up for good at a status such as 503, so it is never left to reconnect by itself.
    source.onerror = () => {
      close();
      timer = setTimeout(open, 1000 + Math.random() * 1000);
    };
  }

  signal.addEventListener("abort", close);
  document.addEventListener("visibilitychange", open, { signal });
  on("back", open, signal);
  open();
}
