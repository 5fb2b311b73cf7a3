// The form for a glossary entry: a new one, a new meaning, or the answer to a suggestion.
import { put } from "./api.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { status } from "./status.js";
import { attempt } from "./toast.js";

const KINDS = { "": "Not sure", v: "A verb, in any tense", n: "A noun, singular or plural", adj: "An adjective", x: "A fixed phrase" };

export function editEntry(title, { community, form = "", meaning = "", plain = "", pos = "", tags = [], sense = null, suggestion, fixed }) {
  const text = (value, maxlength, more) => h("input", { value, maxlength, autocomplete: "off", ...more });
  const fields = {
    community: text(community || status.communities[0] || "default", 512, { required: true, list: "known" }),
    form: text(form, 120, { required: true, readonly: fixed, autofocus: !form, autocapitalize: "off" }),
    meaning: text(meaning, 300, { required: true, autofocus: Boolean(form) }),
    plain: text(plain, 300, { autocapitalize: "off" }),
    pos: h("select", Object.entries(KINDS).map(([value, name]) => new Option(name, value, false, value === pos))),
    offensive: h("input", { type: "checkbox", checked: tags.length > 0 }),
  };
  const problem = h("p.error", { role: "alert" });

  async function save(event) {
    event.preventDefault();
    // What is left out keeps the value that the glossary has.
    const entry = { community: fields.community.value.trim(), form: fields.form.value, meaning: fields.meaning.value, sense, suggestion };
    if (fields.plain.value || plain) entry.plain = fields.plain.value;
    if (fields.pos.value) entry.pos = fields.pos.value;
    if (fields.offensive.checked !== tags.length > 0) entry.tags = fields.offensive.checked ? ["vulgar"] : [];
    const saving = put("glossary", entry);
    try {
      await saving;
    } catch (error) {
      problem.textContent = error.message;
      return;
    }
    dialog.close();
    attempt(() => saving, `“${entry.form}” is in the glossary of ${entry.community}.`);
  }

  const dialog = openDialog(title, h("form.stack", { onsubmit: save },
    !community && h("label", "Community", fields.community,
      h("datalist", { id: "known" }, status.communities.map((name) => new Option(name)))),
    h("label", "Expression", fields.form, !fixed && h("small", "As a dictionary would list it, like “fob someone off”.")),
    h("label", "Meaning, in easy words", fields.meaning),
    h("div.fields", h("label", "Plain replacement (optional)", fields.plain), !sense && h("label", "Kind", fields.pos)),
    h("label.inline", fields.offensive, "Offensive: never post it unasked"),
    h("p.quiet.small", sense
      ? "This changes one built-in sense. The model still decides where it is flagged."
      : `From now on it is flagged wherever it appears in ${community || "that community"}, even in a literal sense.`),
    problem,
    h("div.row", h("button.end", { type: "button", onclick: () => dialog.close() }, "Cancel"), h("button.primary", "Save")),
  ));
}
