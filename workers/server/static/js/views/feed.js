// The live feed. New comments wait while someone is reading or reviewing, so that nothing moves under their hand.
import { every, fill, h } from "../dom.js";
import { cardList } from "../feed/cards.js";
import { checklist } from "../feed/checklist.js";
import { filterBar } from "../feed/filters.js";
import { listenForKeys } from "../feed/keys.js";
import { FeedModel } from "../feed/model.js";
import { rail } from "../feed/rail.js";
import { giveOwedVerdicts } from "../feed/review.js";
import { number } from "../format.js";
import { icon } from "../icons.js";
import { empty, heading } from "../parts.js";
import { on, status } from "../status.js";
import { complain } from "../toast.js";

const EFFECT = "A verdict moves the later scores of that one expression, in that one community. Mute stops it being flagged there.";

export default function feed(query) {
  const { community, signal } = query;
  const cards = cardList();
  const filters = filterBar(query, start);
  const newer = h("button.primary", { hidden: true, onclick: showNewest });
  const older = h("button.older", { hidden: true, onclick: () => model.older().catch(complain) }, "Show older");
  const nothing = h("div");
  let model, restart, frame, heldUntil = 0, changedWhileHeld = false;

  const hold = (seconds) => (heldUntil = Math.max(heldUntil, Date.now() + seconds * 1000));
  const isHeld = () => model.items.length > 0 &&
    (Date.now() < heldUntil || scrollY > 120 || !getSelection().isCollapsed || document.querySelector("dialog"));
  // A failure leaves the feed as it was, and it is tried again when the server is back.
  const sync = () => model.sync().catch((error) => model.loaded || fill(nothing, h("p.error", error.message)));

  function start() {
    restart?.abort();
    restart = new AbortController();
    model = new FeedModel(filters.values(), () => (frame ??= requestAnimationFrame(draw)), AbortSignal.any([signal, restart.signal]));
    sync();
  }

  function draw() {
    frame = null;
    if (!model.loaded) return;
    const held = isHeld();
    const fresh = model.waiting.length > 0 && !held;
    if (!held) reveal();
    cards.show(model.items, { fresh, held });
    giveOwedVerdicts([...model.items, ...model.waiting]);
    newer.hidden = !model.waiting.length;
    fill(newer, icon("up"), `${number(model.waiting.length)} new`);
    older.hidden = !model.hasOlder;
    fill(nothing, !model.items.length && whyEmpty(model.filter));
  }

  function reveal() {
    const stale = changedWhileHeld && model.waiting.length;
    model.reveal();
    changedWhileHeld = false;
    if (stale) sync();
  }

  function showNewest() {
    heldUntil = 0;
    document.activeElement.blur();
    scrollTo(0, 0);
    reveal();
    draw();
  }

  cards.element.addEventListener("pointermove", () => hold(3));
  cards.element.addEventListener("focusin", () => hold(5));
  listenForKeys(cards.element, { community, hold: () => hold(20), showNewest, signal });
  on("change", () => {
    changedWhileHeld = true;
    sync();
  }, signal);
  on("back", sync, signal);
  every(1000, draw, signal);
  start();

  return h("div.with-rail",
    h("div.stack", heading("Live feed", null, filters.element),
      checklist(community, signal),
      h("p.quiet.small.changes.effect", EFFECT),
      h("div", h("div.waiting", newer), cards.element, nothing, older)),
    rail(community, signal),
  );
}

function whyEmpty({ expression, reviewed, min_score: least }) {
  if (expression || least || reviewed === "true") return empty("No flags match", "Any that do will appear here as they arrive.");
  if (reviewed) return empty("All reviewed", "New flags will appear here as they arrive.");
  if (status.demo) return empty("Loading the model…", "The first made-up comments are a few seconds away.");
  return empty("No flags yet", "They appear here as soon as a comment with a hard expression is scored.");
}
