// The list of cards. Only those that changed are redrawn, so that focus and selection survive.
import { h, twinOf } from "../dom.js";
import { card } from "./card.js";
import { wasJustHandled } from "./review.js";

const GONE = "The flag that you were on has left the feed: its comment changed, or someone else dealt with it.";

export function cardList() {
  const element = h("ol.comments", { "aria-label": "Flagged comments" });
  // It holds the focus in place of a flag that went by itself, so that the next key cannot judge another unseen.
  const gap = h("li.card.gone", h("p.flag.quiet", { tabindex: -1 }, GONE));
  let drawn = new Map(), missed;

  /** While the feed is `held`, the gap stays, so that nothing moves under the pointer. */
  function show(items, { fresh, held }) {
    const focused = element.contains(document.activeElement) ? document.activeElement : null;
    const heirs = focused ? fallbacks(focused) : [];
    const before = drawn;
    drawn = new Map(items.map((item) => {
      const state = JSON.stringify(item);
      return [state, before.get(state) ?? card(item)];
    }));
    const find = (node) => [...drawn.values()].map((each) => twinOf(node, each)).find(Boolean);
    const row = focused?.closest(".comment .flag");
    if (row && !wasJustHandled(row.dataset.key) && !find(row)) {
      missed = row;
      row.closest(".comment").before(gap);
      gap.firstChild.focus({ preventScroll: true });
    }
    for (const [state, node] of before) if (!drawn.has(state)) node.remove();
    arrange(fresh);
    if (gap.contains(document.activeElement)) {
      find(missed)?.focus({ preventScroll: true });
      if (!gap.contains(document.activeElement)) gap.remove();
    } else if (focused && !focused.isConnected) {
      for (const heir of heirs) if (!element.contains(document.activeElement)) find(heir)?.focus({ preventScroll: true });
    } else if (!held) gap.remove();
  }

  function arrange(fresh) {
    let next = element.firstChild;
    for (const node of drawn.values()) {
      if (next === gap) next = next.nextSibling;
      if (node === next) next = next.nextSibling;
      else element.insertBefore(node, next).classList.toggle("fresh", fresh);
    }
  }

  /** The same control, or else the next flag that is left, or else the last one before it. */
  function fallbacks(focused) {
    const rows = [...element.querySelectorAll(".comment .flag")];
    const at = Math.max(0, rows.indexOf(focused.closest(".flag") ?? focused.closest(".comment").querySelector(".flag")));
    return [focused, ...rows.slice(at), ...rows.slice(0, at).reverse()].filter((node) => node.dataset.key);
  }

  return { element, show };
}
