// Controls with their labels, and with the server's word on what is wrong with them.
import { h } from "./dom.js";

let made = 0;

export function field(label, control, hint) {
  const id = (control.id = `field-${++made}`);
  control.setAttribute("aria-describedby", `${id}-fault ${id}-hint`);
  return h("div.labelled", h("label", { for: id }, label), control,
    h("p.error.small", { id: `${id}-fault` }), h("small", { id: `${id}-hint` }, hint));
}

/** Puts each of an error's sentences beside the field of that name, and clears the rest. Gives the first at fault. */
export function showFaults(form, error) {
  for (const control of form.querySelectorAll(".labelled > [name]")) {
    const fault = error?.fields?.[control.name];
    control.ariaInvalid = fault ? "true" : null;
    control.nextElementSibling.textContent = fault ?? "";
    if (fault) control.closest("details")?.setAttribute("open", "");
  }
  return form.querySelector("[aria-invalid]");
}

/** `options` are pairs of a value and its name. */
export const menu = (attributes, options, chosen = "") =>
  h("select", attributes, options.map(([value, name]) => new Option(name, value, false, `${value}` === `${chosen}`)));
