// Records that could not be read or scored.
import { attempt } from "../actions.js";
import { get, post, remove } from "../api.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { empty, heading, list, when } from "../parts.js";
import { redrawn } from "../redraw.js";

const SHOWN = 200;

export default function dead({ community, signal }) {
  function row({ key, time, place, cause, id, community: whose }) {
    const retry = () => attempt(() => post(`dead-letters/${key}/replay`), "Queued again.");
    const discard = () => confirmChange({
      title: "Discard this record?",
      about: "It will not be scored, and cannot be brought back.",
      verb: "Discard",
      change: () => remove(`dead-letters/${key}`),
      done: "Discarded.",
    });
    return h("li",
      h("div", h("p", cause), h("p.quiet.small", [whose, place, id].filter(Boolean).join(" · "), " · ", when(time))),
      h("div.row.changes",
        h("button", { onclick: retry, "aria-label": `Try again ${id ?? place}` }, "Try again"),
        h("button.plain", { onclick: discard, "aria-label": `Discard ${id ?? place}` }, "Discard")),
    );
  }

  const draw = (letters) => [
    list(letters.map(row), empty("No dead letters", "Nothing has had to be set aside.")),
    letters.length === SHOWN && h("p.quiet.small", `These are the newest ${SHOWN}. `,
      h("code", "nativelike dead replay"), " tries them all again."),
  ];
  const about = `Records that could not be read, scored or delivered.${community && " Those of no known community are under All communities."}`;
  return h("div.stack.narrow", heading("Dead letters", about), redrawn(() => get("dead-letters", { community, limit: SHOWN }), draw, signal));
}
