// A new install's first steps, until all are done.
import { attempt } from "../actions.js";
import { get, patch, settingsOf } from "../api.js";
import { h } from "../dom.js";
import { count, listed } from "../format.js";
import { icon } from "../icons.js";
import { redrawn } from "../redraw.js";
import { link } from "../route.js";
import { canChange, status } from "../status.js";

const command = (words) => h("code", `nativelike ${words}`);

export function checklist(community, signal) {
  if (status.demo || !canChange()) return null;
  const finished = new AbortController();

  async function stayInWatch(name) {
    const { mode, version } = await get(settingsOf(name));
    await patch(settingsOf(name), { mode }, version);
  }

  function draw({ platforms, sources, comment_read: read, mode_chosen: chosen, backlog, name }) {
    if (read && chosen) return finished.abort();
    const step = (done, title, ...how) => h("li", { class: done && "done" },
      h("span.tick", { role: "img", "aria-label": done ? "Done" : "To do" }, done && icon("right")),
      h("div", h("b", title), h("p.quiet.small", how)));
    const connected = read || backlog > 0 || sources.length > 0;
    const stay = () => attempt(() => stayInWatch(name), `${name} stays in Watch mode.`);
    return h("section.card.stack.checklist", h("h2", "First steps"), h("ol.stack",
      step(connected, "Connect a source", connected
        ? sources.length > 0 && `Connected: ${listed(sources)}.`
        : ["Run ", command("setup"), ` for ${listed(platforms)}, then `, command("run"), ". Or send comments to ", h("a", { href: "/docs" }, "the API"), "."]),
      step(read, "Read a first comment", !read && (backlog
        ? [`${count(backlog, "comment")} waiting. If this lasts, check that `, command("run"), " or ", command("score"), " is running."]
        : "Write one where the bot can read it. Most have no hard expression, and do not appear below.")),
      step(chosen, "Choose a mode", !chosen && ["Until you do, the bot only watches, and posts nothing. ", name && [
        h("a", { href: link("posting") }, "Choose one"), " · ", h("button.link", { onclick: stay }, "Stay in Watch")]]),
    ));
  }

  const read = async () => ({ ...(await get("first-steps")), backlog: status.backlog, name: community || status.communities[0] });
  return redrawn(read, draw, AbortSignal.any([signal, finished.signal]), 3);
}
