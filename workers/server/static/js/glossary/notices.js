// What saving an entry would overwrite, hide or fail to do.
import { h } from "../dom.js";
import { action, badges } from "../parts.js";

const wording = ({ meaning, plain, tags }) => [meaning, plain && h("span.quiet", ` (plain words: ${plain})`), badges(tags)];

/** `theirs` is null if the entry has been removed. */
export const bothValues = (why, theirs, mine) => h("div.notice", h("b", why), h("dl.both",
  h("dt", "Now"), h("dd", theirs ? wording(theirs) : "It has been removed."),
  h("dt", "Yours"), h("dd", wording(mine))));

export const shippedSenses = (senses, onCorrect) => h("div.notice",
  h("b", "The built-in glossary has this expression."), " Your own entry would hide these meanings.",
  h("ul", senses.map((sense) => h("li.row", h("span", wording(sense)), action("Reword", `“${sense.meaning}” instead`, () => onCorrect(sense))))));

export const muted = (community, unmute) => h("div.notice",
  h("b", `It is muted in ${community},`), " so it is not flagged there.", h("label.inline", unmute, "Unmute it"));

export const reach = (sense) => (sense
  ? ["This corrects one built-in meaning, “", sense.original, "”. The model still decides where it is flagged."]
  : "As the community’s own entry, it is flagged wherever it appears, even in a literal sense.");
