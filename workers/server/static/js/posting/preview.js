// The last day, replayed with the settings as they stand in the form.
import { latestOnly, post } from "../api.js";
import { debounce, fill, h } from "../dom.js";
import { count, number } from "../format.js";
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
  muted: "muted",
  excluded: "in excluded threads",
  bot: "by a bot",
  summons: "addressed to the bot",
  channel: "in other channels",
};

/** `first` is the replay of the saved settings. `onChecked(error)` hears whether the server took the unsaved ones. */
export function previewCard(draft, first, onChecked, signal) {
  const element = h("section.card.stack", { id: "preview" });
  const read = latestOnly(() => post("replay", { ...draft.changes, community: draft.saved.name }));
  const state = () => JSON.stringify([draft.saved.version, draft.changes]);
  let asked = JSON.stringify([draft.saved.version, {}]);

  function show(replay) {
    const explained = replay.posts.reduce((sum, each) => sum + each.lines.length, 0);
    const held = Object.entries(replay.held).map(([reason, times]) => `${number(times)} ${REASONS[reason] ?? reason}`);
    const row = (each) => h("li", lines(each.lines), h("div.row.quiet.small", when(each.time), outward(each.link, "Source")));
    fill(element,
      h("h2", `What Auto would have posted in ${replay.complete ? "the last 24 hours" : "the latest part of the day"}`),
      figures([["Flagged comments", number(replay.comments)], ["Posts", number(replay.posts.length)], ["Expressions", number(explained)]]),
      held.length > 0 && h("p.quiet.small", `Comments passed over: ${held.join(", ")}.`),
      replay.posts.length > 0 && h("ul.list.bare", { id: "would-post" }, replay.posts.slice(0, SHOWN).map(row)),
      replay.posts.length > SHOWN && h("p.quiet.small", `And ${count(replay.posts.length - SHOWN, "earlier post")}.`),
    );
  }

  const replay = debounce(async () => {
    try {
      show(await read());
      onChecked(null);
    } catch (error) {
      fill(element, h("p.quiet", `There is no preview. ${error.status === 422 ? "A setting above needs correcting." : error.message}`));
      onChecked(error);
    }
    element.classList.remove("stale");
  }, 250, signal);

  function follow() {
    if (asked === (asked = state())) return;
    element.classList.add("stale");
    replay();
  }

  draft.addEventListener("edit", follow, { signal });
  show(first);
  follow();
  return element;
}
