// Volume, top expressions, backlog and latency.
import { get } from "../api.js";
import { mostFlagged, timeChart, total } from "../chart.js";
import { h } from "../dom.js";
import { menu } from "../form.js";
import { duration, number, percent } from "../format.js";
import { figures, heading } from "../parts.js";
import { redrawn } from "../redraw.js";
import { remember } from "../route.js";
import { status } from "../status.js";

const RANGES = { 1: ["Last hour", "a minute"], 24: ["Last 24 hours", "per 24 minutes"], 168: ["Last 7 days", "per 2.8 hours"] };

export default function charts({ community, hours, signal }) {
  const onchange = () => {
    remember({ hours: range.value });
    body.refresh();
  };
  const range = menu({ "aria-label": "Period", onchange }, Object.entries(RANGES).map(([value, [name]]) => [value, name]), hours);

  function draw({ periods, backlog, ...stats }) {
    const [comments, flagged] = [total(periods, "comments"), total(periods, "flagged")];
    const latency = periods.findLast((period) => period.mean_latency !== null)?.mean_latency;
    const shared = community ? ", all communities" : "";
    return [
      h("section.card", figures([
        ["Comments", number(comments)],
        ["With flags", comments ? percent(flagged / comments) : "–"],
        ["Waiting now", number(backlog)],
        ["Recent latency", latency === undefined ? "–" : duration(latency)],
      ])),
      h("div.pair",
        timeChart(`Comments ${RANGES[range.value][1]}`, periods, { All: (p) => p.comments, "With flags": (p) => p.flagged }),
        mostFlagged(stats, 7),
        timeChart(`Backlog${shared}`, periods, { "Most waiting": (p) => p.backlog }),
        timeChart(`Latency${shared}`, periods, { Slowest: (p) => p.max_latency, Mean: (p) => p.mean_latency }, { format: duration, least: 0.01 }),
      ),
    ];
  }

  const read = async () => ({ ...(await get("stats", { community, hours: range.value })), backlog: status.backlog });
  const body = redrawn(read, draw, signal, 10);
  return h("div.stack", heading("Charts", null, range), body);
}
