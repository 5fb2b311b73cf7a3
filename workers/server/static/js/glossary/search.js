// Searching the built-in glossary, as a community has it, to correct a meaning.
import { get } from "../api.js";
import { debounce, h } from "../dom.js";
import { count } from "../format.js";
import { action, badges, list } from "../parts.js";
import { redrawn } from "../redraw.js";
import { remember } from "../route.js";
import { editEntry } from "./entry.js";

const PAGE = 20;
const MOST = 200;

export function search(community, q, signal) {
  let limit = PAGE;
  const again = (wanted) => {
    limit = wanted;
    remember({ q: box.value.trim() });
    results.refresh();
  };
  const label = "Search the built-in glossary";
  const box = h("input", { type: "search", value: q, maxlength: 200, placeholder: label, "aria-label": label, oninput: debounce(() => again(PAGE), 250, signal) });

  const row = ({ id, form, meaning, example, regions, tags }) => h("li",
    h("div", h("p", h("b", form), " ", meaning, regions.map((region) => [" ", h("span.badge", region.toUpperCase())]), badges(tags)),
      example && h("p.quiet.small", example)),
    action("Reword", `${form}: ${meaning}`, () => editEntry("Correct the meaning", { community, form, meaning, sense: id, fixed: true })),
  );
  const draw = (found) => found && [
    h("p.quiet.small", { role: "status" }, found.senses.length
      ? `${found.next ? "The first " : ""}${count(found.senses.length, "meaning")}. Muted expressions are left out.`
      : "No expression or meaning has these words, unless it is muted."),
    list(found.senses.map(row)),
    found.next && limit < MOST && h("button.older", { "aria-label": "Show more", onclick: () => again(limit + PAGE) }, "Show more"),
  ];
  const read = async () => box.value.trim() && get("glossary/search", { community, q: box.value.trim(), language: "off", limit });
  const results = redrawn(read, draw, signal, 60);
  return h("search.stack.titled", box, results);
}
