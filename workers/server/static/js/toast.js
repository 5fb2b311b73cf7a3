// One passing message at the foot of the page.
import { fill, h } from "./dom.js";
import { poll } from "./status.js";

const place = document.querySelector("#toast");
let timer, lastUndo;

function show(message, seconds) {
  clearTimeout(timer);
  fill(place, message);
  timer = setTimeout(() => fill(place), seconds * 1000);
}

export const complain = (error) => show(h("p.bad", error.message), 8);

/** Makes a change, then says what was done, or why it failed. Resolves to whether it succeeded. */
export async function attempt(change, done, undo) {
  try {
    await change();
  } catch (error) {
    complain(error);
    return false;
  }
  lastUndo = undo;
  show(h("p", done, undo && h("button.link", { onclick: undoLast }, "Undo")), undo ? 8 : 4);
  poll();
  return true;
}

export function undoLast() {
  const undo = lastUndo;
  lastUndo = null;
  if (undo) attempt(undo, "Undone.");
}
