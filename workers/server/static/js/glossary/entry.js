// The dialog for a glossary entry. It saves only over what it has shown.
import { succeeded } from "../actions.js";
import { get, put, remove } from "../api.js";
import { cancelButton, openDialog } from "../dialog.js";
import { fill, h } from "../dom.js";
import { showFaults } from "../form.js";
import { entryControls } from "./controls.js";
import { bothValues, muted, reach, shippedSenses } from "./notices.js";
import { sharingNote } from "./sharing.js";

const CHANGED = "Someone else has changed this meanwhile.";

/** The entry that `start` is about, among all that is known of its form. */
function target({ own, shipped }, { sense, meaning, correction }) {
  const named = shipped.find((each) => each.sense === sense);
  return (correction && named) || own || named || shipped.find((each) => [each.meaning, each.original].includes(meaning));
}

/** `start` has `community`, `form`, `meaning`, `sense` and `suggestion`, as far as they are known. If it is `fixed`,
 * the expression's entry is edited: the own one, unless `correction`. Otherwise one is added. */
export function editEntry(title, start) {
  const controls = entryControls(start);
  const unmute = h("input", { type: "checkbox", checked: !start.fixed });
  const [notices, effect] = [h("div.stack", { tabindex: -1, role: "group", "aria-label": "Before you save" }), h("p.quiet.small", !start.fixed && reach())];
  const [problem, submit] = [h("p.error", { role: "alert" }), h("button.primary", "Save")];
  const sharing = sharingNote(controls.values().community);
  let known, sense, saving = false;

  async function lookUp() {
    const { community, form } = controls.values();
    known = { ...(await get("glossary/expression", { community, form })), community, form };
  }

  /** Shows what stands in the way, if anything does. `why` is the reason to compare with the entry as it is now. */
  function warn(why) {
    const now = sense ? known.shipped.find((each) => each.sense === sense.sense) : known.own;
    const hides = !sense && !now && known.shipped.length > 0;
    fill(notices,
      why && bothValues(why, now, controls.values()),
      hides && shippedSenses(known.shipped, correct),
      known.mutes.length > 0 && muted(known.community, unmute));
    fill(effect, reach(sense));
    submit.textContent = why && now ? "Replace it" : hides ? "Add anyway" : "Save";
    return notices.childElementCount > 0;
  }

  function correct(shipped) {
    controls.prefill((sense = shipped));
    controls.inputs.form.readOnly = true;
    warn();
    controls.inputs.meaning.focus();
  }

  /** Like `startAdding`, it gives whether there is something to read before saving. */
  async function startEditing() {
    await lookUp();
    const entry = target(known, start);
    if (!entry) return startAdding();
    sense = entry.sense ? entry : null;
    controls.prefill(entry);
    // The field was filled from an older list, and has been typed in since.
    const unseen = ![start.meaning, controls.values().meaning].includes(entry.meaning);
    return warn(unseen && CHANGED) && unseen;
  }

  function startAdding() {
    sense = null;
    controls.prefill({ tags: known.own?.tags ?? [...new Set(known.shipped.flatMap((each) => each.tags))] });
    return warn(known.own && `“${known.own.form}” already has an entry.`);
  }

  async function save() {
    if (await loading) return notices.focus();
    const { community, form } = controls.values();
    if (known?.community !== community || known.form !== form) {
      if (await (start.fixed ? startEditing() : lookUp().then(startAdding))) return notices.focus();
    }
    try {
      await put("glossary", { ...controls.values(), sense: sense?.sense ?? null, suggestion: start.suggestion }, known.version);
    } catch (error) {
      if (error.status !== 412) throw error;
      await lookUp();
      warn(CHANGED);
      return notices.focus();
    }
    const lifted = unmute.checked ? known.mutes : [];
    for (const expression of lifted) await remove("mutes", { community, expression }).catch((error) => error.status === 404 || Promise.reject(error));
    dialog.close();
    const what = sense ? `Corrected “${form}” for ${community}` : `“${form}” is in the glossary of ${community}`;
    succeeded(`${what}${lifted.length ? ", and no longer muted" : known.mutes.length ? ", but it is still muted" : ""}.`);
  }

  function fail(error) {
    const first = showFaults(form, error);
    problem.textContent = first ? "" : (error?.message ?? "");
    first?.focus();
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (saving) return;
    saving = true;
    fail(null);
    await save().catch(fail);
    saving = false;
  }

  controls.inputs.community.addEventListener("change", () => sharing.show(controls.values().community));
  const form = h("form.stack", { onsubmit }, controls.element, notices, sharing, effect, problem, h("div.row", cancelButton(), submit));
  // It opens at once, or what is typed meanwhile would be taken for the feed's keys.
  const dialog = openDialog(title, form);
  let loading = start.fixed && startEditing().catch(fail).finally(() => (loading = null));
}
