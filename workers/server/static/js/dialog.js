// Modal dialogs.
import { h } from "./dom.js";
import { attempt } from "./toast.js";

export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, h("div.stack", h("h2", title), content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks first, for a change that cannot be undone. */
export function confirmChange({ title, about, verb, change, done }) {
  const go = () => {
    dialog.close();
    attempt(change, done);
  };
  const cancel = h("button.end", { onclick: () => dialog.close() }, "Cancel");
  const dialog = openDialog(title, h("p", about), h("div.row", cancel, h("button.primary", { onclick: go }, verb)));
}
