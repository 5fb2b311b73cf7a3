// What readers found wrong, what they ask for most, and expressions that await a meaning.
import { get, remove } from "../api.js";
import { ranking } from "../chart.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { count, number } from "../format.js";
import { editEntry } from "../glossary/entry.js";
import { empty, figures, heading, list, section } from "../parts.js";
import { redrawn } from "../redraw.js";
import { address } from "../route.js";

const ORIGINS = { define: "readers asked", report: "reported", explainer: "explained by the language model" };
const REQUESTS = { explain: "Explain", define: "Define", check: "Check" };
const DAYS = 7;

export default function suggestions({ community, signal }) {
  const read = () => Promise.all([true, false].map((reported) => get("suggestions", { community, reported })));
  const none = () => empty("No suggestions", ["To look for some in your comments, run ", h("code", "nativelike discover"), "."]);
  const draw = ([reports, waiting]) => [
    section("Reported as wrong", "A reader said that the bot’s answer was wrong.", list(reports.map(row), h("p.card.quiet", "No reports are waiting."))),
    section("Waiting for a meaning", "The glossary lacks these. Readers asked about them, or they keep turning up.", list(waiting.map(row), none())),
  ];
  return h("div.stack",
    heading("Suggestions", "What readers found wrong, could not find, and ask for most. None of it names a reader."),
    h("div.with-aside",
      redrawn(read, draw, signal),
      redrawn(() => get("requests", { community, days: DAYS, limit: 10 }), (found) => demand(community, found), signal, 30)),
  );
}

function row({ community, form, origin, count: times, meaning, note, examples }) {
  const fixed = origin === "report" && Boolean(meaning);
  const [verb, label] = fixed ? ["Reword", `Reword ${form}`] : ["Add a meaning", `Add a meaning for ${form}`];
  const accept = () => editEntry(fixed ? "Correct the meaning" : "Accept the suggestion", { community, form, meaning, suggestion: form, fixed });
  const settled = (error) => (error.status === 404 ? `Someone else has already dealt with “${form}”.` : Promise.reject(error));
  const dismiss = () => confirmChange({
    title: `Dismiss “${form}”?`,
    about: `It will not be suggested or reported in ${community} again. You can still change the glossary yourself.`,
    verb: "Dismiss",
    change: () => remove("suggestions", { community, form }).catch(settled),
    done: `Dismissed “${form}”.`,
  });
  const button = (selector, text, name, onclick) => h(selector, { onclick, "aria-label": name, "data-key": `${name} in ${community}` }, text);
  return h("li",
    h("div", h("p", h("b", form), " ", meaning),
      h("p.quiet.small", `${community} · ${ORIGINS[origin] ?? "found in comments"} ${times === 1 ? "once" : count(times, "time")}`),
      examples.length ? examples.map((text) => h("p.note", text)) : origin !== "report" && note && h("p.note", note)),
    h("div.row.changes", button("button", verb, label, accept), button("button.plain", "Dismiss", `Dismiss ${form}`, dismiss)),
  );
}

function demand(community, { requests, expressions }) {
  const lookUp = (form) => h("a", { href: address({ view: "glossary", community, q: form }), "data-key": form }, form);
  return section("Most asked for", `In private, in the last ${DAYS} days.`, h("div.card.stack",
    figures(Object.entries(REQUESTS).map(([kind, name]) => [name, number(requests[kind])])),
    ranking(expressions.map(({ form, count: times }) => [lookUp(form), times]), "No reader has asked yet."),
  ));
}
