// A community's mode, threshold and limits. Nothing changes until it is saved.
import { get, patch } from "../api.js";
import { forOneCommunity } from "../choose.js";
import { fill, h } from "../dom.js";
import { heading } from "../parts.js";
import { limitsCard, modeCard } from "../posting/fields.js";
import { thresholdCard } from "../posting/threshold.js";
import { on } from "../status.js";
import { attempt } from "../toast.js";

export default forOneCommunity("Posting", "Each community has its own mode, threshold and limits.", posting);

function posting({ community, signal }) {
  const path = `communities/${encodeURIComponent(community)}`;
  const form = h("form.stack", { onsubmit: save });
  let changes = {};

  async function load() {
    try {
      draw(...(await Promise.all([get(path), get("replay", { community })])));
    } catch (error) {
      fill(form, h("p.error", error.message));
    }
  }

  function draw(settings, replay) {
    const bar = h("div.card.row.save.changes", { hidden: true },
      "Unsaved changes", h("button.end", { type: "button", onclick: load }, "Discard"), h("button.primary", "Save"));
    const set = (name, value) => {
      changes[name] = value;
      if (JSON.stringify(value) === JSON.stringify(settings[name])) delete changes[name];
      bar.hidden = !Object.keys(changes).length;
    };
    changes = {};
    const threshold = thresholdCard(community, settings.threshold, replay, (value) => set("threshold", value));
    fill(form, modeCard(settings, set), threshold, limitsCard(settings, set), bar);
  }

  async function save(event) {
    event.preventDefault();
    if (await attempt(() => patch(path, changes), `Saved the settings of ${community}.`)) load();
  }

  on("back", () => Object.keys(changes).length || load(), signal);
  load();
  return h("div.stack.narrow", heading(`Posting in ${community}`), form);
}
