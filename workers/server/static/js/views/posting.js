// A community's mode, threshold and limits. Nothing changes until it is saved, and others' changes show as they are made.
import { succeeded } from "../actions.js";
import { get, latestOnly, patch, settingsOf } from "../api.js";
import { forOneCommunity } from "../choose.js";
import { fill, h } from "../dom.js";
import { showFaults } from "../form.js";
import { listed } from "../format.js";
import { heading } from "../parts.js";
import { settleClashes } from "../posting/clashes.js";
import { draftOf } from "../posting/draft.js";
import { labelOf, limitsCard, modeCard } from "../posting/fields.js";
import { previewCard } from "../posting/preview.js";
import { thresholdCard } from "../posting/threshold.js";
import { canChange, on } from "../status.js";
import { complain, say } from "../toast.js";

export default forOneCommunity("Posting", "Each community has its own mode, threshold and limits.", posting);

const named = (names) => listed(names.map((name) => `“${labelOf(name)}”`));

function posting({ community, signal }) {
  const [path, draft] = [settingsOf(community), draftOf(community)];
  const form = h("form.stack", { tabindex: -1, onsubmit: (event) => (event.preventDefault(), save()) });
  const note = h("span", { role: "status" });
  const bar = h("div.card.row.save.changes", note,
    h("button.end", { type: "button", onclick: () => draft.discard() }, "Discard"), h("button.primary", "Save"));
  let drawn = false, saving = false;
  const read = latestOnly(() => Promise.all([get(path), !drawn && get("replay", { community })]));

  async function load() {
    const [settings, replay] = await read();
    if (saving || signal.aborted) return;
    const moved = draft.update(settings);
    if (drawn) return moved.length > 0 && say(`Someone else has changed ${named(moved)}.`);
    drawn = true;
    const preview = previewCard(draft, replay, (error) => showFaults(form, error), signal);
    fill(form, modeCard(draft, signal), thresholdCard(draft, replay, signal), limitsCard(draft, signal), preview, bar);
  }

  function showBar() {
    const clashes = draft.clashes.map(({ name }) => name);
    const words = `Unsaved changes${clashes.length ? `. Someone else has changed ${named(clashes)} too.` : ""}`;
    if (note.textContent !== words) note.textContent = words;
    if (!draft.isChanged && bar.contains(document.activeElement)) form.focus({ preventScroll: true });
    bar.hidden = !draft.isChanged;
  }

  async function send() {
    if (draft.clashes.length) return settleClashes(draft, save);
    if (!draft.isChanged) return;
    const sent = draft.changes;
    try {
      draft.update(await patch(path, sent, draft.saved.version), sent);
      succeeded(`Saved the settings of ${community}.`);
    } catch (error) {
      if (error.status !== 412) throw error;
      draft.update(await get(path));
      await send();
    }
  }

  async function save() {
    if (saving || !canChange()) return;
    saving = true;
    await send().catch((error) => {
      const first = showFaults(form, error);
      if (first) first.focus();
      else complain(error);
    });
    saving = false;
  }

  const refresh = () => load().catch((error) => drawn || fill(form, h("p.error", error.message)));
  draft.addEventListener("edit", showBar, { signal });
  on("change", refresh, signal);
  on("back", refresh, signal);
  refresh();
  return h("div.stack.narrow", heading(`Posting in ${community}`), form);
}
