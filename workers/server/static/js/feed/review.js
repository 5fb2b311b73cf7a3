// What a moderator can do about a flag. The feed redraws when the server reports the change.
import { attempt } from "../actions.js";
import { put, remove } from "../api.js";
import { editEntry } from "../glossary/entry.js";
import { changed } from "../status.js";
import { complain } from "../toast.js";

/** Verdicts that found their comment being scored again after an edit. */
const owed = new Map();
let lastHandled;

export const flagKey = (item, flag) => `${flag.id} ${item.community}`;
export const wasJustHandled = (key) => key === lastHandled;

const send = ({ id: comment, community }, flag, verdict) =>
  verdict ? put("verdicts", { comment, community, flag: flag.id, right: verdict === "right" }) : remove("verdicts", { community, id: flag.id });

/** `verdict` is "right", "wrong", or null to take it back. */
export function judge(item, flag, verdict) {
  const [key, before] = [flagKey(item, flag), flag.verdict];

  async function change(from, to) {
    owed.delete(key);
    flag.verdict = to;
    try {
      await send(item, flag, to);
    } catch (error) {
      if (error.status !== 404) {
        flag.verdict = from;
        throw error;
      }
      if (!to) return;
      owed.set(key, { verdict: to, cursor: item.cursor });
      return `The comment has just been edited or deleted. Your verdict will be given if “${flag.expression}” comes back in it.`;
    }
  }

  lastHandled = key;
  // The next key may come before the server's answer does.
  flag.verdict = verdict;
  const done = verdict ? `Marked “${flag.expression}” as ${verdict}.` : `Took back the verdict on “${flag.expression}”.`;
  attempt(() => change(before, verdict), done, () => change(verdict, before));
}

export function giveOwedVerdicts(items) {
  for (const item of owed.size ? items : []) {
    for (const flag of item.flags) {
      const debt = owed.get(flagKey(item, flag));
      if (debt && debt.cursor !== item.cursor && owed.delete(flagKey(item, flag))) send(item, flag, debt.verdict).then(changed, complain);
    }
  }
}

export function mute(item, flag) {
  const which = { community: item.community, expression: flag.expression };
  lastHandled = flagKey(item, flag);
  attempt(() => put("mutes", which), `Muted “${flag.expression}” in ${item.community}.`, () => remove("mutes", which));
}

export function edit({ community }, { expression, form, meaning, sense }) {
  editEntry(meaning ? "Edit the meaning" : "Add a meaning", { community, form: expression, meaning: meaning ?? "", sense, fixed: Boolean(form) });
}

/** Starts from the words that are selected, if any. */
export function add(community) {
  editEntry("Add an expression", { community, form: getSelection().toString().trim().slice(0, 120) });
}
