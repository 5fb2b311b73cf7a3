// Changes and their undoing. They run in the order in which they were asked for, however slow the server is.
import { changed } from "./status.js";
import { complain, say } from "./toast.js";

let queue = Promise.resolve(), waiting = 0, takeBackLast;

export const isBusy = () => waiting > 0;

function inTurn(step) {
  waiting += 1;
  queue = queue.then(step).catch(complain).then(() => {
    waiting -= 1;
    changed();
  });
}

async function run(change, done, undo) {
  // After a failure, Undo must not reach the change before it.
  takeBackLast = null;
  const instead = await change();
  const takeBack = undo && (() => run(undo, `Undone: ${done[0].toLowerCase()}${done.slice(1)}`));
  say(typeof instead === "string" ? instead : done, undo && (() => inTurn(takeBack)));
  takeBackLast = takeBack;
}

/** Makes a change, then says `done`, or the sentence that `change` gives, or why it failed. */
export const attempt = (change, done, undo) => inTurn(() => run(change, done, undo));

/** For a change that a form has made by itself. */
export const succeeded = (done) => attempt(() => {}, done);

export const undoLast = () => inTurn(() => (takeBackLast ? takeBackLast() : say("There is nothing to undo.")));

/** The first click may bring another button under the pointer, which the second was never meant for. */
export function ignoreDoubleClicks() {
  let last;
  // A browser need not count taps as it counts clicks.
  const isSecondTap = ({ timeStamp, x, y }) =>
    matchMedia("(pointer: coarse)").matches && last && timeStamp - last.timeStamp < 500 && Math.hypot(x - last.x, y - last.y) < 24;
  addEventListener("click", (event) => {
    // A click that a key made has no `detail`.
    if (!event.detail) return;
    const second = event.detail > 1 || isSecondTap(event);
    last = event;
    if (!second || !event.target.closest("button, a")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}
