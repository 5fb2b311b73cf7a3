// The live feed. New comments wait while someone is reading or reviewing, so that nothing moves under their hand.
import { url } from "../api.js";
import { debounce, every, fill, h } from "../dom.js";
import { cardList } from "../feed/cards.js";
import { listenForKeys } from "../feed/keys.js";
import { FeedModel } from "../feed/model.js";
import { rail } from "../feed/rail.js";
import { number } from "../format.js";
import { icon } from "../icons.js";
import { empty, heading } from "../parts.js";
import { on, status } from "../status.js";
import { complain } from "../toast.js";

export default function feed({ community, signal }) {
  const cards = cardList();
  const search = h("input", { type: "search", placeholder: "Search", "aria-label": "Find an expression", maxlength: 120, oninput: debounce(start, 250) });
  const reviewed = h("select", { "aria-label": "Which flags", onchange: start },
    new Option("All", ""), new Option("To review", "false"), new Option("Reviewed", "true"));
  const download = h("a.button", { download: "flags.csv", title: "Download these flags" }, icon("download"), "CSV");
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
    const filter = { community, expression: search.value.trim(), reviewed: reviewed.value };
    download.href = url("flags.csv", filter);
    restart?.abort();
    restart = new AbortController();
    model = new FeedModel(filter, () => (frame ??= requestAnimationFrame(draw)), AbortSignal.any([signal, restart.signal]));
    sync();
  }

  function draw() {
    frame = null;
    if (!model.loaded) return;
    const fresh = model.waiting.length > 0 && !isHeld();
    if (!isHeld()) reveal();
    cards.show(model.items, { fresh });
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
    h("div.stack", heading("Live feed", null, h("div.row.filters", search, reviewed, download)),
      h("div", h("div.waiting", newer), cards.element, nothing, older)),
    rail(community, signal),
  );
}

function whyEmpty({ expression, reviewed }) {
  if (expression || reviewed === "true") return empty("No flags match", "Any that do will appear here as they arrive.");
  if (reviewed) return empty("All reviewed", "New flags will appear here as they arrive.");
  if (status.demo) return empty("Loading the model…", "The first made-up comments are a few seconds away.");
  return empty("No flags yet", "They appear here as soon as a comment with a hard expression is scored.");
}
