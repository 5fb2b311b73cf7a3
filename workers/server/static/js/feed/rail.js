// The summary beside the feed.
import { get } from "../api.js";
import { bars, mostFlagged, total } from "../chart.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { figures } from "../parts.js";
import { redrawn } from "../redraw.js";
import { keyHelp } from "./keys.js";

export function rail(community, signal) {
  const draw = ({ periods, ...stats }) => [
    h("section.card.stack", h("h2", "Last hour"),
      figures([["Comments", number(total(periods, "comments"))], ["With flags", number(total(periods, "flagged"))]]),
      bars(periods.map((period) => [period.comments, period.flagged])),
    ),
    mostFlagged(stats, 5),
  ];
  return h("div.rail.stack",
    redrawn(() => get("stats", { community }), draw, signal, 3),
    h("section.card.stack.changes", h("h2", "Review by keyboard"), keyHelp()),
  );
}
