// Volume, top expressions, backlog and latency.
import { get } from "../api.js";
import { ranking, timeChart, total } from "../chart.js";
import { h } from "../dom.js";
import { duration, number, percent } from "../format.js";
import { figures, heading } from "../parts.js";
import { redrawn } from "../redraw.js";
import { status } from "../status.js";

const RANGES = { 1: ["Last hour", "a minute"], 24: ["Last 24 hours", "per 24 minutes"], 168: ["Last 7 days", "per 2.8 hours"] };

export default function charts({ community, signal }) {
  const range = h("select", { "aria-label": "Period", onchange: () => body.refresh() },
    Object.entries(RANGES).map(([hours, [name]]) => new Option(name, hours)));

  function draw({ periods, top, top_days: days }) {
    const [comments, flagged] = [total(periods, "comments"), total(periods, "flagged")];
    const latency = periods.findLast((period) => period.mean_latency !== null)?.mean_latency;
    const shared = community ? ", all communities" : "";
    return [
      h("section.card", figures([
        ["Comments", number(comments)],
        ["With flags", comments ? percent(flagged / comments) : "–"],
        ["Waiting now", number(status.backlog)],
        ["Recent latency", latency === undefined ? "–" : duration(latency)],
      ])),
      h("div.pair",
        timeChart(`Comments ${RANGES[range.value][1]}`, periods, { All: (p) => p.comments, "With flags": (p) => p.flagged }),
        h("section.card.stack", h("h2", `Most flagged ${days === 0 ? "in the last hour" : days === 1 ? "today" : `in ${days} days`}`), ranking(top.slice(0, 7))),
        timeChart(`Backlog${shared}`, periods, { "Most waiting": (p) => p.backlog }),
        timeChart(`Latency${shared}`, periods, { Slowest: (p) => p.max_latency, Mean: (p) => p.mean_latency }, { format: duration, least: 0.01 }),
      ),
    ];
  }

  const body = redrawn(() => get("stats", { community, hours: range.value }), draw, signal, 10);
  return h("div.stack", heading("Charts", null, range), body);
}
