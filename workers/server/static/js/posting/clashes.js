// Choosing, where two people changed the same setting.
import { cancelButton, openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { inWords, labelOf } from "./fields.js";

/** Their list, with what was added to and taken from mine. */
const merged = ({ from, mine, theirs }) =>
  [...new Set([...theirs.filter((item) => mine.includes(item) || !from.includes(item)), ...mine.filter((item) => !from.includes(item))])];

/** Calls `then` once the draft has the values that were chosen. */
export function settleClashes(draft, then) {
  const choices = draft.clashes.map((clash) => {
    const options = [Array.isArray(clash.mine) && ["Both", merged(clash)], ["Theirs", clash.theirs], ["Yours", clash.mine]].filter(Boolean);
    return { ...clash, options };
  });
  const question = ({ name, options }) => h("fieldset.choices", h("legend", labelOf(name)),
    options.map(([whose, value], n) =>
      h("label.inline", h("input", { type: "radio", name, value: n, checked: n === 0 }), h("span", h("b", `${whose}: `), inWords(name, value)))));

  function onsubmit({ target }) {
    // What changed yet again while this was open is asked about again.
    const shown = choices.filter(({ name, theirs }) => `${theirs}` === `${draft.saved[name]}`);
    for (const { name, options } of shown) draft.settle(name, options[new FormData(target).get(name)][1]);
    setTimeout(then);
  }

  openDialog("Someone else has changed this too", h("form.stack", { method: "dialog", onsubmit },
    h("p", "Nothing of yours has been saved yet. Choose what to keep."),
    choices.map(question),
    h("div.row", cancelButton(), h("button.primary", "Save")),
  ));
}
