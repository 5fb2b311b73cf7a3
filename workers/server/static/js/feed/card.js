// One flagged comment.
import { h } from "../dom.js";
import { percent } from "../format.js";
import { highlight } from "../highlight.js";
import { icon } from "../icons.js";
import { badges, outward, when } from "../parts.js";
import { add, edit, flagKey, judge, mute } from "./review.js";

export function card(item) {
  const marks = new Map();
  const mark = (text, flag) => marks.set(flag, h("mark", { class: flag.verdict }, text)).get(flag);
  const text = highlight(item.text, item.flags, mark, { fold: true });
  const adding = {
    title: "Add an expression that was missed. Select its words first.",
    onclick: () => add(item.community),
    // Pressing a button would otherwise drop the selection.
    onmousedown: (event) => event.preventDefault(),
  };
  return h("li.card.comment", { "data-id": item.id },
    h("header", h("b", item.community), item.place !== item.cursor && h("span.badge.warn", "edited"), when(item.received),
      h("button.plain.changes", adding, icon("add"), "Add"), outward(item.link, "Source")),
    text,
    h("ul.flags", item.flags.map((flag) => flagRow(item, flag, marks.get(flag)))),
  );
}

function meaning(flag) {
  if (!flag.meaning) return h("i.quiet", flag.form ? "none of the glossary’s meanings fits here" : "not in the glossary yet");
  return [flag.certainty === "unsure" && h("i.quiet", "may mean "), flag.meaning, flag.other_meaning && [h("i.quiet", "; or: "), flag.other_meaning]];
}

export const explanation = (flag) => [
  h("p", h("b", flag.form ?? flag.text), " ", meaning(flag),
    flag.certainty === "unsure" && [" ", h("span.badge", "unsure")],
    flag.own && [" ", h("span.badge", "own entry")], badges(flag.tags)),
  h("span.score", { title: "How likely it is to trip up a second-language reader" }, percent(flag.score)),
];

/** What each button will do, in a sentence. */
function effects({ community }, { expression, own }) {
  const verdict = (way) => (own
    ? `“${expression}” is an own entry, so it is flagged whatever the verdict. To stop that, mute it.`
    : `${way} the later scores of “${expression}” in ${community}, and of nothing else.`);
  return { right: verdict("Raises"), wrong: verdict("Lowers"), mute: `“${expression}” will no longer be flagged in ${community}.` };
}

function flagRow(item, flag, mark) {
  const [key, titles] = [flagKey(item, flag), effects(item, flag)];
  const button = (name, label, onclick, more) =>
    h(`button.plain.${name}`, { onclick, title: titles[name], "data-key": `${name} ${key}`, ...more }, icon(name), label);
  const verdict = (name, label) =>
    button(name, label, () => judge(item, flag, flag.verdict === name ? null : name), { "aria-pressed": `${flag.verdict === name}` });
  const point = (event) => mark?.classList.toggle("current", event.type === "focusin");
  const row = h("li.flag", { class: flag.verdict, tabindex: -1, "data-key": key, onfocusin: point, onfocusout: point },
    explanation(flag),
    h("div.actions.changes", { role: "group", "aria-label": flag.expression },
      verdict("right", "Right"),
      verdict("wrong", "Wrong"),
      button("mute", "Mute", () => mute(item, flag)),
      button("edit", "Edit", () => edit(item, flag)),
    ),
  );
  return Object.assign(row, { item, flag });
}
