// The frame round every view: navigation, the choice of community, the pause switch and banners.
import { attempt } from "./actions.js";
import { get, put, remove } from "./api.js";
import { every, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { when } from "./parts.js";
import { address, link, route } from "./route.js";
import { canChange, on, poll, status } from "./status.js";
import { complain } from "./toast.js";

const ALERT_SECONDS = 86400;
const [choice, pause, connection, outage, banners] = ["community", "pause", "connection", "outage", "banners"].map((id) =>
  document.getElementById(id),
);
const drawn = new Map();
let alert;

/** Redrawing what has not changed would close an open menu, and make a screen reader repeat itself. */
function ifChanged(element, state, draw) {
  if (drawn.get(element) !== JSON.stringify(state)) fill(element, draw());
  drawn.set(element, JSON.stringify(state));
}

export function startShell(views) {
  const tabs = [...views].map(([name, view]) => {
    const badge = h("span.badge", { hidden: true });
    return { name, view, badge, anchor: h("a", icon(name), view.title, badge) };
  });
  fill(document.querySelector("#views"), tabs.map((tab) => h("li", tab.anchor)));
  on("status", () => update(tabs));
  addEventListener("hashchange", () => update(tabs));
  choice.addEventListener("change", () => (location.hash = address({ ...route(), community: choice.value })));
  pause.addEventListener("click", () => {
    const paused = !status.paused;
    attempt(() => put("pause", { paused }), paused ? "The bot is paused." : "The bot has resumed.");
  });
  document.querySelector("#skip").addEventListener("click", () => document.querySelector("main").focus());
  document.querySelector("#sign-out").addEventListener("click", () => {
    remove("session").then(() => location.replace("/sign-in"), complain);
  });
  every(30_000, lookForAlerts);
  lookForAlerts();
}

async function lookForAlerts() {
  const posts = await get("posts", { limit: 200 }).catch(() => null);
  const since = Math.max(Date.now() / 1000 - ALERT_SECONDS, localStorage.getItem("alertsSeen") ?? 0);
  if (posts) alert = posts.find((post) => post.kind === "alert" && post.created > since);
}

function dismissAlert() {
  localStorage.setItem("alertsSeen", alert.created);
  alert = null;
  poll();
}

function update(tabs) {
  const { view, community } = route();
  for (const tab of tabs) {
    tab.anchor.href = link(tab.name);
    if (tab.name === view && !tab.anchor.ariaCurrent) {
      const strip = tab.anchor.closest("ul");
      strip.scrollLeft += tab.anchor.getBoundingClientRect().left - (strip.clientWidth - tab.anchor.clientWidth) / 2;
    }
    tab.anchor.ariaCurrent = tab.name === view ? "page" : null;
    tab.badge.hidden = !status[tab.view.count];
    tab.badge.textContent = status[tab.view.count] ?? "";
  }
  const names = [...new Set([...status.communities, community].filter(Boolean))];
  ifChanged(choice, names, () => [new Option("All communities", ""), names.map((name) => new Option(name, name))]);
  if (choice.value !== community) choice.value = community;

  document.body.classList.toggle("read-only", !canChange());
  document.querySelector("#caller").textContent = status.name ? `Signed in as ${status.name}${canChange() ? "" : " (read-only)"}` : "";
  pause.hidden = !canChange() || Boolean(status.limited_to);
  pause.classList.toggle("primary", Boolean(status.paused));
  pause.ariaLabel = pause.title = status.paused ? "Resume the bot" : "Pause the bot";
  ifChanged(pause, [status.paused], () => (status.paused ? [icon("resume"), "Resume"] : [icon("pause"), "Pause"]));
  connection.classList.toggle("lost", Boolean(status.problem));
  ifChanged(connection, [status.problem, status.role], () => (status.problem ? "Offline" : status.role && ["Live", status.demo && h("span.wide", " demo")]));
  ifChanged(outage, [status.problem], () => status.problem && h("p.banner.bad", status.problem, " This page will catch up by itself."));
  ifChanged(banners, [status.paused, status.persistent, alert?.id], () => [
    status.persistent === false && h("p.banner", h("b", "Nothing here is kept."), " Glossary entries, mutes and verdicts are lost when this run ends."),
    status.paused && h("p.banner", h("b", "The bot is paused."), " Flags still arrive, but it posts nothing in any community."),
    alert && h("p.banner", h("b", alert.community), ", ", when(alert.created), ": ", alert.heading, " ",
      h("a", { href: link("log", alert.community) }, "See the log"), " · ",
      h("button.link", { onclick: dismissAlert }, "Dismiss")),
  ]);
}
