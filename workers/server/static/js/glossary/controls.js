// The fields of an entry.
import { h } from "../dom.js";
import { field, menu } from "../form.js";
import { status } from "../status.js";

const KINDS = { "": "Not sure", v: "A verb, in any tense", n: "A noun, singular or plural", adj: "An adjective", adv: "An adverb", x: "A fixed phrase" };

export function entryControls({ community, form = "", meaning = "", fixed }) {
  const text = (name, value, more) => h("input", { name, value, autocomplete: "off", ...more });
  const inputs = {
    community: text("community", community || status.communities[0] || "default", { list: "known" }),
    form: text("form", form, { readonly: fixed, autofocus: !form, autocapitalize: "off" }),
    meaning: text("meaning", meaning, { autofocus: Boolean(form) }),
    plain: text("plain", "", { autocapitalize: "off" }),
    pos: menu({ name: "pos" }, Object.entries(KINDS)),
    offensive: h("input", { name: "offensive", type: "checkbox" }),
  };
  const [kind, marks, touched] = [field("Kind", inputs.pos), h("span.quiet"), new Set()];
  let tags = [];
  const element = h("div.stack", { oninput: ({ target }) => touched.add(target.name) },
    !community && [field("Community", inputs.community), h("datalist", { id: "known" }, status.communities.map((name) => new Option(name)))],
    field("Expression", inputs.form, !fixed && "As a dictionary would list it, like “fob someone off”."),
    field("Meaning, in easy words", inputs.meaning),
    h("div.fields", field("Plain words (optional)", inputs.plain, "Easier words that can take its place."), kind),
    h("label.inline", inputs.offensive, h("span", "Offensive: never post it unasked ", marks)),
  );

  /** Shows what the glossary has, in each field that has not been typed in. */
  function prefill(entry) {
    for (const name of ["meaning", "plain", "pos"]) {
      if (name in entry && !touched.has(name) && inputs[name].value !== entry[name]) inputs[name].value = entry[name];
    }
    ({ tags } = entry);
    if (!touched.has("offensive")) inputs.offensive.checked = tags.length > 0;
    marks.textContent = tags.length ? `(${tags.join(", ")})` : "";
    kind.hidden = Boolean(entry.sense);
  }

  const values = () => ({
    ...Object.fromEntries(["community", "form", "meaning", "plain"].map((name) => [name, inputs[name].value.trim()])),
    pos: inputs.pos.value || null,
    tags: inputs.offensive.checked ? (tags.length ? tags : ["vulgar"]) : [],
  });
  return { element, inputs, prefill, values };
}
