// The threshold's slider, and the replay of the last day at its value.
import { get, latestOnly } from "../api.js";
import { bars } from "../chart.js";
import { debounce, fill, h } from "../dom.js";
import { count, number, percent } from "../format.js";
import { figures, lines, outward, when } from "../parts.js";

const SHOWN = 10;
const REASONS = {
  level: "below the threshold",
  "no meaning": "without a meaning",
  repeat: "already explained in the thread",
  "cool-down": "explained elsewhere lately",
  "daily cap": "over the daily cap",
  "thread cap": "over the thread’s cap",
  unsure: "not sure enough",
  tact: "left alone out of tact",
  bot: "by a bot",
  summons: "addressed to the bot",
  channel: "in other channels",
};

/** `onMove(value)` gets the new threshold. `first` is the replay at the saved one. */
export function thresholdCard(community, saved, first, onMove) {
  const histogram = bars(first.scores.map((flags) => [flags]));
  const slider = h("input", { type: "range", min: 0, max: 100, "aria-label": "Threshold", value: Math.round((saved ?? first.strict_level) * 100) });
  const [value, note, outcome] = [h("b.end"), h("p.quiet.small"), h("div.stack")];
  const read = latestOnly((threshold) => get("replay", { community, threshold }));

  function label() {
    const threshold = slider.value / 100;
    value.textContent = slider.ariaValueText = percent(threshold);
    slider.style.setProperty("--at", percent(threshold));
    [...histogram.children].forEach((bin, n) => bin.classList.toggle("below", (n + 0.5) / first.scores.length < threshold));
    note.textContent = threshold < first.strict_level
      ? `Unasked posts never go below ${percent(first.strict_level)}, so a lower threshold changes only digests and the bot’s public answers.`
      : "The bars show how the last day’s flags scored. Further right, the bot says less and is wrong less often.";
  }

  function show(replay) {
    const explained = replay.posts.reduce((sum, post) => sum + post.lines.length, 0);
    const held = Object.entries(replay.held).map(([reason, times]) => `${number(times)} ${REASONS[reason] ?? reason}`);
    const row = (post) => h("li", lines(post.lines), h("div.row.quiet.small", when(post.time), outward(post.link, "Source")));
    outcome.classList.remove("stale");
    fill(outcome,
      h("h3", `What Auto would have posted in ${replay.complete ? "the last 24 hours" : "the latest part of the day"}`),
      figures([["Flagged comments", number(replay.comments)], ["Posts", number(replay.posts.length)], ["Expressions", number(explained)]]),
      held.length > 0 && h("p.quiet.small", `Comments passed over: ${held.join(", ")}.`),
      replay.posts.length > 0 && h("ul.list.bare", { id: "would-post" }, replay.posts.slice(0, SHOWN).map(row)),
      replay.posts.length > SHOWN && h("p.quiet.small", `And ${count(replay.posts.length - SHOWN, "earlier post")}.`),
    );
  }

  const replay = debounce(() => read(slider.value / 100).then(show, (error) => fill(outcome, h("p.error", error.message))), 150);
  slider.addEventListener("input", () => {
    label();
    outcome.classList.add("stale");
    onMove(slider.value / 100);
    replay();
  });
  label();
  show(first);
  return h("section.card.stack", h("div.row", h("h2", "Threshold"), value), h("div.threshold", histogram, slider), note, outcome);
}
