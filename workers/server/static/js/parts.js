// Small pieces that several views share.
import { h } from "./dom.js";
import { ago, clock } from "./format.js";
import { icon } from "./icons.js";

export const heading = (title, about, ...controls) =>
  h("div.heading", h("div", h("h1", title), about && h("p", about)), controls);

export const empty = (title, hint) => h("p.empty", h("strong", title), hint);

/** A card of rows, or else `instead`. */
export const list = (rows, instead) => (rows.length ? h("ul.card.list", rows) : instead);

export const section = (title, about, ...content) =>
  h("section.stack.titled", h("div", h("h2", title), h("p.quiet.small", about)), content);

/** A row's button, for moderators only. */
export const action = (verb, subject, onclick) =>
  h("button.plain.changes", { type: "button", onclick, "aria-label": `${verb} ${subject}` }, verb);

export const badges = (tags) => tags.map((tag) => [" ", h("span.badge.warn", tag)]);

export const figures = (pairs) => h("dl.figures", pairs.map(([name, value]) => h("div", h("dt", name), h("dd", value))));

export const lines = (pairs) => h("ul.lines", pairs.map((line) => h("li", h("b", line.expression), " ", line.unsure && h("i.quiet", "may mean "), line.meaning)));

export const when = (time) => h("time", { "data-time": time, title: clock(time, true) }, ago(time));

export function refreshTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = ago(Number(time.dataset.time));
}

/** A link that came with a comment. Any scheme but the web's could run a script. */
export function outward(address, label) {
  if (!/^https?:\/\//i.test(address ?? "")) return null;
  return h("a.button.plain", { href: address, target: "_blank", rel: "noopener noreferrer" }, h("span", label), icon("source"));
}
