// Modal dialogs.
import { attempt } from "./actions.js";
import { h, twinOf } from "./dom.js";

export function openDialog(title, ...content) {
  const opener = document.activeElement;
  const onclose = () => {
    dialog.remove();
    if (!opener.isConnected) twinOf(opener)?.focus({ preventScroll: true });
  };
  const dialog = h("dialog", { "aria-label": title, onclose }, h("div.stack", h("h2", title), content));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const cancelButton = () => h("button.end", { type: "button", onclick: ({ target }) => target.closest("dialog").close() }, "Cancel");

/** Asks first, for a change that cannot be undone. */
export function confirmChange({ title, about, note, verb, change, done }) {
  const go = () => {
    dialog.close();
    attempt(change, done);
  };
  const dialog = openDialog(title, h("p", about), note, h("div.row", cancelButton(), h("button.primary", { onclick: go }, verb)));
}
