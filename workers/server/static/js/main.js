// Starts the page, and shows the view that the address names. A view is ({community, signal, ...filters}) => elements.
import { ignoreDoubleClicks } from "./actions.js";
import { every, fill } from "./dom.js";
import { refreshTimes } from "./parts.js";
import { route } from "./route.js";
import { startShell } from "./shell.js";
import { on, poll, status } from "./status.js";
import changes from "./views/changes.js";
import charts from "./views/charts.js";
import dead from "./views/dead.js";
import feed from "./views/feed.js";
import glossary from "./views/glossary.js";
import log from "./views/log.js";
import posting from "./views/posting.js";
import suggestions from "./views/suggestions.js";
import tryIt from "./views/try.js";

const VIEWS = new Map([
  ["feed", { title: "Live feed", draw: feed }],
  ["try", { title: "Try it", draw: tryIt }],
  ["suggestions", { title: "Suggestions", draw: suggestions, count: "suggestions" }],
  ["glossary", { title: "Glossary", draw: glossary }],
  ["posting", { title: "Posting", draw: posting }],
  ["log", { title: "Bot log", draw: log }],
  ["charts", { title: "Charts", draw: charts }],
  ["dead", { title: "Dead letters", draw: dead, count: "dead_letters" }],
  ["changes", { title: "Changes", draw: changes }],
]);
let leaving;

function show() {
  // Until the first answer, nothing says what this token may see or do.
  if (!status.role) return;
  const { view, ...query } = route();
  const { title, draw } = VIEWS.get(view) ?? VIEWS.get("feed");
  leaving?.abort();
  leaving = new AbortController();
  document.title = `${title} · nativelike`;
  document.querySelector("dialog")?.close();
  fill(document.querySelector("#view"), draw({ ...query, signal: leaving.signal }));
  scrollTo(0, 0);
}

ignoreDoubleClicks();
startShell(VIEWS);
on("status", () => leaving || show());
addEventListener("hashchange", show);
document.addEventListener("visibilitychange", () => document.hidden || poll());
every(3000, poll);
every(20_000, refreshTimes);
poll();
