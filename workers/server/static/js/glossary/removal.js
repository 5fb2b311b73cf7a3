// Removing an entry, if it is still the one on show.
import { get, remove } from "../api.js";
import { confirmChange } from "../dialog.js";
import { sharingNote } from "./sharing.js";

export function removeEntry(community, entry) {
  const { form, sense } = entry;

  async function change() {
    const { own, shipped, version } = await get("glossary/expression", { community, form });
    const now = sense ? shipped.find((each) => each.sense === sense) : own;
    if (now && ["meaning", "plain", "tags"].some((name) => `${now[name]}` !== `${entry[name]}`)) {
      throw new Error(`“${form}” was not removed: someone else has just changed it, to “${now.meaning}”.`);
    }
    await remove("glossary", { community, form, sense }, version);
  }

  confirmChange({
    title: `Remove “${form}”?`,
    about: sense ? "The built-in meaning applies again." : "If the built-in glossary has this expression, its meaning applies again.",
    note: sharingNote(community),
    verb: "Remove",
    change,
    done: `Removed “${form}”.`,
  });
}
