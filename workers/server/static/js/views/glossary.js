// What a community has taught the detector: its own entries, its mutes and its verdicts.
import { get, put, remove } from "../api.js";
import { forOneCommunity } from "../choose.js";
import { confirmChange } from "../dialog.js";
import { h } from "../dom.js";
import { editEntry } from "../entry.js";
import { icon } from "../icons.js";
import { heading, list, when } from "../parts.js";
import { redrawn } from "../redraw.js";
import { attempt } from "../toast.js";

export default forOneCommunity("Glossary", "Each community has its own entries, mutes and verdicts.", glossary);

function glossary({ community, signal }) {
  const action = (verb, subject, onclick) => h("button.plain.changes", { onclick, "aria-label": `${verb} ${subject}` }, verb);

  const entryRow = (entry) => h("li",
    h("p", h("b", entry.form), " ", entry.meaning, entry.tags.map((tag) => [" ", h("span.badge.warn", tag)])),
    h("div.row",
      action("Edit", entry.form, () => editEntry("Edit the entry", { community, ...entry, fixed: true })),
      action("Remove", entry.form, () => confirmChange({
        title: `Remove “${entry.form}”?`,
        about: entry.sense ? "The built-in meaning applies again." : "If the built-in glossary has this expression, its meaning applies again.",
        verb: "Remove",
        change: () => remove("glossary", { community, form: entry.form, sense: entry.sense }),
        done: `Removed “${entry.form}”.`,
      }))),
  );
  const muteRow = (expression) => h("li", h("b", expression), action("Unmute", expression, () => {
    const which = { community, expression };
    attempt(() => remove("mutes", which), `Unmuted “${expression}”.`, () => put("mutes", which));
  }));
  const verdictRow = ({ id, expression, right, by, time }) => h("li",
    h("div", h("p", h("b", expression), " ", h(`span.badge.${right ? "good" : "bad"}`, right ? "right" : "wrong")),
      h("p.quiet.small", by, " · ", when(time))),
    action("Undo", `the verdict on ${expression}`, () =>
      attempt(() => remove("verdicts", { community, id }), `Took back the verdict on “${expression}”.`)),
  );
  const section = (title, about, rows, none) =>
    h("section.stack.titled", h("div", h("h2", title), h("p.quiet.small", about)), list(rows, h("p.card.quiet", none)));

  const read = () => Promise.all(["glossary", "mutes", "verdicts"].map((path) => get(path, { community, limit: 1000 })));
  const draw = ([entries, mutes, verdicts]) => [
    section("Own entries", "Always flagged, with your meaning.", entries.filter((entry) => !entry.sense).map(entryRow), "None yet. The built-in glossary still applies."),
    entries.some((entry) => entry.sense) &&
      section("Corrections", "Your wording of a built-in sense. The model decides where it is flagged.", entries.filter((entry) => entry.sense).map(entryRow)),
    section("Muted", "Never flagged.", mutes.map(muteRow), "Nothing is muted."),
    section("Verdicts", "Each moves this community’s scores a little, until you undo it.", verdicts.map(verdictRow), "None yet. Mark flags right or wrong in the live feed."),
  ];
  const add = h("button.primary.changes", { onclick: () => editEntry("Add an expression", { community }) }, icon("add"), "Add an expression");
  return h("div.stack.narrow", heading(`Glossary of ${community}`, null, add), redrawn(read, draw, signal, 60));
}
