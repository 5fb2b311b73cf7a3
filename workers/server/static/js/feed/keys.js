// Review by keyboard.
import { undoLast } from "../actions.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { canChange } from "../status.js";
import { add, edit, judge, mute } from "./review.js";

const HELP = [
  ["j k", "Next, previous flag"],
  ["r w", "Right, wrong"],
  ["m", "Mute the expression"],
  ["e", "Edit its meaning"],
  ["a", "Add an expression"],
  ["u", "Undo"],
  ["o", "Open the source"],
  [".", "Go to the newest"],
];

export const keyHelp = () =>
  h("dl.keys", HELP.map(([keys, about]) => [h("dt", keys.split(" ").map((key) => h("kbd", key))), h("dd", about)]));

/** `hold()` is called for each key that shows a review to be under way. */
export function listenForKeys(list, { community, hold, showNewest, signal }) {
  const current = () => document.activeElement.closest(".flag");

  function move(step) {
    const rows = [...list.querySelectorAll(".flag")];
    const inSight = () => rows.find((row) => row.getBoundingClientRect().top > 100);
    const row = current() ? rows[rows.indexOf(current()) + step] : inSight();
    row?.focus({ preventScroll: true });
    row?.closest(".card").scrollIntoView({ block: "nearest" });
    row?.scrollIntoView({ block: "nearest" });
  }

  const onFlag = (action) => () => canChange() && current()?.flag && action(current().item, current().flag);
  const verdict = (name) => onFlag((item, flag) => {
    judge(item, flag, name);
    move(1);
  });
  const selectedIn = () => getSelection().anchorNode?.parentElement?.closest(".comment")?.querySelector(".flag");
  const actions = new Map(Object.entries({
    j: () => move(1),
    k: () => move(-1),
    r: verdict("right"),
    w: verdict("wrong"),
    m: onFlag(mute),
    e: onFlag(edit),
    a: () => canChange() && add((selectedIn() ?? current())?.item?.community ?? community),
    u: () => canChange() && undoLast(),
    o: () => current()?.closest(".card").querySelector("a")?.click(),
    ".": showNewest,
    "?": () => openDialog("Keys", keyHelp(), h("form.row", { method: "dialog" }, h("button.end", "Close"))),
  }));

  document.addEventListener("keydown", (event) => {
    const elsewhere = event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea, dialog");
    // A key that is held down may move, but must not judge or mute a run of flags.
    if (elsewhere || !actions.has(event.key) || (event.repeat && !"jk".includes(event.key))) return;
    event.preventDefault();
    hold();
    actions.get(event.key)();
  }, { signal });
}
