// What a moderator can do about a flag. The feed redraws when the server reports the change.
import { put, remove } from "../api.js";
import { editEntry } from "../entry.js";
import { attempt } from "../toast.js";

/** `verdict` is "right", "wrong", or null to take it back. */
export function judge({ id: comment, community }, flag, verdict) {
  const set = (to) =>
    to ? put("verdicts", { comment, community, flag: flag.id, right: to === "right" }) : remove("verdicts", { community, id: flag.id });
  const before = flag.verdict;
  if (verdict === before) return;
  const done = verdict ? `Marked “${flag.expression}” as ${verdict}.` : `Took back the verdict on “${flag.expression}”.`;
  attempt(() => set(verdict), done, () => set(before));
}

export function mute({ community }, { expression }) {
  const which = { community, expression };
  attempt(() => put("mutes", which), `Muted “${expression}” in ${community}.`, () => remove("mutes", which));
}

export function edit({ community }, flag) {
  const entry = { community, form: flag.expression, meaning: flag.meaning ?? "", tags: flag.tags, sense: flag.corrected ? flag.sense : null };
  editEntry(flag.meaning ? "Edit the meaning" : "Add a meaning", { ...entry, fixed: Boolean(flag.form) });
}

/** Starts from the words that are selected, if any. */
export function add(community) {
  editEntry("Add an expression", { community, form: getSelection().toString().trim().slice(0, 120) });
}
