// Bar charts, made of plain elements so that they fit any width.
import { h } from "./dom.js";
import { clock, number } from "./format.js";

/** One column for each list of values. Where a column has two, the first is drawn behind the second. */
export function bars(columns, top = Math.max(1, ...columns.flat())) {
  const bar = (value, index, all) => h("i", { "--share": value / top, class: index < all.length - 1 && "behind" });
  return h("div.bars", columns.map((values) => h("div", values.map(bar))));
}

/** `counts` are pairs of a name and a number, the greatest first. */
export function ranking(counts, none) {
  const row = ([name, times]) => h("li", { "--share": times / counts[0][1] }, h("span", name), h("span", number(times)));
  return counts.length ? h("ol.ranking", counts.map(row)) : h("p.quiet", none);
}

/** The top expressions of the server's `stats`, under the name of the time that they were counted in. */
export function mostFlagged({ top, top_days: days }, shown) {
  const time = ["in the last hour", "since midnight UTC"][days] ?? `in ${days} days`;
  const counts = top.slice(0, shown).map(({ expression, comments }) => [expression, comments]);
  return h("section.card.stack", h("h2", `Most flagged ${time}`), ranking(counts, "Nothing was flagged."));
}

/** The least round number at or above `value` whose half is round too. */
function ceiling(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * [1, 2, 4, 6, 8, 10].find((step) => step * unit >= value);
}

/** `series` maps a name to a function of a period. Pointing, or the arrow keys, read out one period. */
export function timeChart(title, periods, series, { format = number, least = 2 } = {}) {
  const names = Object.keys(series);
  const columns = periods.map((period) => names.map((name) => series[name](period) ?? 0));
  const top = ceiling(Math.max(least, ...columns.flat()));
  const withDay = periods.at(-1).start - periods[0].start > 12 * 3600;
  const plot = bars(columns, top);
  const readout = h("p.readout", { "aria-live": "polite" });
  let at = null;

  function point(index) {
    plot.children[at]?.classList.remove("current");
    at = index === null ? null : Math.max(0, Math.min(periods.length - 1, index));
    plot.children[at]?.classList.add("current");
    const values = () => names.map((name, n) => `${name.toLowerCase()} ${format(columns[at][n])}`).join(", ");
    readout.textContent = at === null ? "" : `${clock(periods[at].start, withDay)}: ${values()}`;
  }

  [...plot.children].forEach((column, index) => column.addEventListener("pointerover", () => point(index)));
  const chart = h("div.chart", {
    tabindex: 0,
    role: "group",
    "aria-label": `${title}. The left and right arrows read out each period.`,
    onfocus: () => point(at ?? periods.length - 1),
    onblur: () => point(null),
    onmouseleave: () => point(null),
    onkeydown: ({ key }) => point(at + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0)),
  },
    h("div.scale", [top, top / 2, 0].map((value) => h("span", format(value)))),
    plot,
    h("div.span", [periods[0], periods[periods.length / 2]].map((p) => h("span", clock(p.start, withDay))), h("span", "now")),
    readout,
  );
  const legend = names.length > 1 && h("ul.legend", names.map((name, n) => h("li", { class: n === 0 && "behind" }, name)));
  return h("section.card.stack", h("div.row", h("h2", title), legend), chart);
}

export const total = (periods, name) => periods.reduce((sum, period) => sum + period[name], 0);
