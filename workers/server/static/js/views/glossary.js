// What a community has taught the detector: its entries, corrections, mutes and verdicts. The built-in glossary, by search.
import { attempt } from "../actions.js";
import { get, put, remove } from "../api.js";
import { forOneCommunity } from "../choose.js";
import { h } from "../dom.js";
import { editEntry } from "../glossary/entry.js";
import { removeEntry } from "../glossary/removal.js";
import { search } from "../glossary/search.js";
import { sharedWith } from "../glossary/sharing.js";
import { icon } from "../icons.js";
import { action, badges, heading, list, section, when } from "../parts.js";
import { redrawn } from "../redraw.js";

export default forOneCommunity("Glossary", "Each community has its own entries, mutes and verdicts.", glossary);

function glossary({ community, q = "", signal }) {
  const entryRow = (entry) => h("li",
    h("div", h("p", h("b", entry.form), " ", entry.meaning, badges(entry.tags)), entry.plain && h("p.quiet.small", `Plain words: ${entry.plain}`)),
    h("div.row",
      action("Edit", entry.form, () => editEntry("Edit the entry", { community, ...entry, fixed: true, correction: Boolean(entry.sense) })),
      action("Remove", entry.form, () => removeEntry(community, entry))),
  );
  const muteRow = (expression) => h("li", h("b", expression), action("Unmute", expression, () => {
    const which = { community, expression };
    attempt(() => remove("mutes", which), `Unmuted “${expression}”.`, () => put("mutes", which));
  }));
  const verdictRow = ({ id, expression, right, by, time }) => {
    const undo = action("Undo", `the verdict on ${expression}`, () =>
      attempt(() => remove("verdicts", { community, id }), `Took back the verdict on “${expression}”.`));
    undo.dataset.key = id;
    return h("li",
      h("div", h("p", h("b", expression), " ", h(`span.badge.${right ? "good" : "bad"}`, right ? "right" : "wrong")),
        h("p.quiet.small", by, " · ", when(time))),
      undo,
    );
  };
  const rows = (found, none) => list(found, h("p.card.quiet", none));

  const read = () => Promise.all(["glossary", "mutes", "verdicts"].map((path) => get(path, { community, limit: 1000 })));
  const draw = ([entries, mutes, verdicts]) => [
    section("Own entries", "Always flagged, with your meaning.",
      rows(entries.filter((entry) => !entry.sense).map(entryRow), "None yet. The built-in glossary still applies.")),
    section("Corrections", "Your wording of one built-in meaning. The model decides where it is flagged.",
      rows(entries.filter((entry) => entry.sense).map(entryRow), "None yet. Search above for a meaning to correct.")),
    section("Muted", `Never flagged in ${community}.`, rows(mutes.map(muteRow), "Nothing is muted.")),
    section("Verdicts", `Each moves the scores of its own expression in ${community}, until you undo it.`,
      rows(verdicts.map(verdictRow), "None yet. Mark flags right or wrong in the live feed.")),
  ];
  const add = h("button.primary.changes", { onclick: () => editEntry("Add an expression", { community }) }, icon("add"), "Add an expression");
  return h("div.stack.narrow",
    heading(`Glossary of ${community}`, null, add),
    redrawn(() => get("glossary/sharing", { community }), sharedWith, signal, 60),
    search(community, q, signal),
    redrawn(read, draw, signal, 60),
  );
}
