// The threshold's slider, over the last day's scores, and what its value means for each kind of post.
import { bars } from "../chart.js";
import { fill, h } from "../dom.js";
import { percent } from "../format.js";
import { inWords } from "./fields.js";

export function thresholdCard(draft, { scores, default_level: usual, strict_level: strict }, signal) {
  const histogram = bars(scores.map((flags) => [flags]));
  const slider = h("input", { type: "range", min: 0, max: 100, "aria-label": "Threshold", oninput: () => move(slider.value / 100) });
  const clear = h("button.plain", { type: "button", onclick: () => (move(0), slider.focus()) }, "Clear");
  const [value, effect] = [h("b.end", { id: "threshold" }), h("dl.both.small", { id: "levels" })];

  function move(threshold) {
    draft.set("threshold", threshold || null);
    show(threshold);
  }

  function show(threshold) {
    threshold ??= 0;
    slider.value = Math.round(threshold * 100);
    value.textContent = slider.ariaValueText = inWords("threshold", threshold);
    clear.disabled = !threshold;
    slider.style.setProperty("--at", percent(threshold));
    [...histogram.children].forEach((bin, n) => bin.classList.toggle("below", (n + 0.5) / scores.length < threshold));
    const from = (floor) => `From ${percent(Math.max(floor, threshold))}${threshold < floor ? ", the lowest allowed" : ""}`;
    fill(effect, Object.entries({
      "Unasked posts": from(strict),
      "Digests": from(usual),
      "Public answers": threshold ? from(0) : "Whatever may be hard",
      "Private answers": "Whatever may be hard, at any threshold",
    }).map(([kind, level]) => [h("dt", kind), h("dd", level)]));
  }

  draft.watch("threshold", show, signal);
  return h("section.card.stack",
    h("div.row", h("h2", "Threshold"), value, clear),
    h("p.quiet.small", "The bars show how the last day’s flags scored. Further right, the bot says less and is wrong less often."),
    h("div.threshold", histogram, slider),
    effect,
  );
}
