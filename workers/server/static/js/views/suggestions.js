// Expressions that await a meaning.
import { get, remove } from "../api.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { editEntry } from "../entry.js";
import { count } from "../format.js";
import { empty, heading, list } from "../parts.js";
import { redrawn } from "../redraw.js";

const ORIGINS = { define: "readers asked", report: "reported as wrong", explainer: "explained by the language model" };

export default function suggestions({ community, signal }) {
  function row({ community, form, origin, count: times, meaning, note, examples }) {
    const accept = () => editEntry("Accept the suggestion", { community, form, meaning, suggestion: form });
    const dismiss = () => confirmChange({
      title: `Dismiss “${form}”?`,
      about: `It will not be suggested in ${community} again. You can still add it to the glossary yourself.`,
      verb: "Dismiss",
      change: () => remove("suggestions", { community, form }).then(body.refresh),
      done: `Dismissed “${form}”.`,
    });
    return h("li",
      h("div", h("p", h("b", form), " ", meaning),
        h("p.quiet.small", `${community} · ${ORIGINS[origin] ?? "found in comments"} ${count(times, "time")}`),
        examples.length ? examples.map((text) => h("p.note", text)) : note && h("p.note", note)),
      h("div.row.changes",
        h("button", { onclick: accept, "aria-label": `Add a meaning for ${form}` }, "Add a meaning"),
        h("button.plain", { onclick: dismiss, "aria-label": `Dismiss ${form}` }, "Dismiss")),
    );
  }

  const none = () => empty("No suggestions", ["To look for some in your comments, run ", h("code", "nativelike discover"), "."]);
  const body = redrawn(() => get("suggestions", { community }), (found) => list(found.map(row), none()), signal);
  return h("div.stack.narrow",
    heading("Suggestions", "Expressions that the glossary lacks: readers asked about them, or they keep turning up."),
    body,
  );
}
