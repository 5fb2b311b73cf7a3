// Records that could not be read or scored.
import { get, post, remove } from "../api.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { empty, heading, list, when } from "../parts.js";
import { redrawn } from "../redraw.js";
import { status } from "../status.js";
import { attempt } from "../toast.js";

const SHOWN = 200;

export default function dead({ signal }) {
  function row({ key, time, place, cause, id }) {
    const retry = () => attempt(() => post(`dead-letters/${key}/replay`).then(body.refresh), "Queued again.");
    const discard = () => confirmChange({
      title: "Discard this record?",
      about: "It will not be scored, and cannot be brought back.",
      verb: "Discard",
      change: () => remove(`dead-letters/${key}`).then(body.refresh),
      done: "Discarded.",
    });
    return h("li",
      h("div", h("p", cause), h("p.quiet.small", [place, id].filter(Boolean).join(" · "), " · ", when(time))),
      h("div.row.changes",
        h("button", { onclick: retry, "aria-label": `Try again ${id ?? place}` }, "Try again"),
        h("button.plain", { onclick: discard, "aria-label": `Discard ${id ?? place}` }, "Discard")),
    );
  }

  const draw = (letters) => [
    list(letters.map(row), empty("No dead letters", "Nothing has had to be set aside.")),
    status.dead_letters > SHOWN && h("p.quiet.small", `These are the newest of ${number(status.dead_letters)}. `,
      h("code", "nativelike dead replay"), " tries them all again."),
  ];
  const body = redrawn(() => get("dead-letters", { limit: SHOWN }), draw, signal);
  return h("div.stack.narrow", heading("Dead letters", "Records that could not be read or scored."), body);
}
