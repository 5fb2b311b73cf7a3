// The list of cards. Only those that changed are redrawn, so that focus and selection survive.
import { h } from "../dom.js";
import { card } from "./card.js";

export function cardList() {
  const element = h("ol.comments", { "aria-label": "Flagged comments" });
  let drawn = new Map();

  function show(items, { fresh = false } = {}) {
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    const keys = focused ? fallbacks(focused) : [];
    const before = drawn;
    drawn = new Map(items.map((item) => {
      const state = JSON.stringify(item);
      return [state, before.get(state) ?? card(item)];
    }));
    for (const [state, node] of before) if (!drawn.has(state)) node.remove();
    let next = element.firstChild;
    for (const node of drawn.values()) {
      if (node === next) next = next.nextSibling;
      else element.insertBefore(node, next).classList.toggle("fresh", fresh);
    }
    if (focused && !focused.isConnected) {
      const heir = keys.map((key) => element.querySelector(`[data-key="${key}"]`)).find(Boolean);
      heir?.focus({ preventScroll: true });
    }
  }

  /** The same control, or else the next flag that is left, or else the last one before it. */
  function fallbacks(focused) {
    const rows = [...element.querySelectorAll(".flag")];
    const at = Math.max(0, rows.indexOf(focused.closest(".flag") ?? focused.closest(".comment").querySelector(".flag")));
    return [focused, ...rows.slice(at), ...rows.slice(0, at).reverse()].map((node) => node.dataset.key);
  }

  return { element, show };
}
