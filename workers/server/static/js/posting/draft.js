// A community's settings as they are saved, with the changes that have yet to be.
import { canChange } from "../status.js";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const drafts = new Map();

/** Unsaved changes outlast a visit to another view. */
export const draftOf = (community) => drafts.get(community) ?? drafts.set(community, new Draft()).get(community);

addEventListener("beforeunload", (event) => canChange() && [...drafts.values()].some((draft) => draft.isChanged) && event.preventDefault());

/** Events: "edit" after anything, and a setting's name when its control must show another value. */
class Draft extends EventTarget {
  saved = {};
  /** By name: the value that was changed `from`, and `to` what. */
  #changes = new Map();

  get isChanged() {
    return this.#changes.size > 0;
  }

  get changes() {
    return Object.fromEntries([...this.#changes].map(([name, { to }]) => [name, to]));
  }

  /** Settings that someone else has changed too. */
  get clashes() {
    const all = [...this.#changes].map(([name, { from, to }]) => ({ name, from, mine: to, theirs: this.saved[name] }));
    return all.filter(({ from, theirs }) => !same(from, theirs));
  }

  value(name) {
    return this.#changes.has(name) ? this.#changes.get(name).to : this.saved[name];
  }

  /** Calls `show(value)` now, and whenever the value changes other than by `set`. */
  watch(name, show, signal) {
    this.addEventListener(name, () => show(this.value(name)), { signal });
    show(this.value(name));
  }

  set(name, to) {
    const { from = this.saved[name] } = this.#changes.get(name) ?? {};
    if (same(to, this.saved[name])) this.#changes.delete(name);
    else this.#changes.set(name, { from, to });
    this.#announce([]);
  }

  /** Ends a clash. */
  settle(name, to) {
    this.#changes.delete(name);
    this.set(name, to);
    this.#announce([name]);
  }

  /** Takes the server's settings, in which the changes `sent` have been made. Gives what only others changed. */
  update(saved, sent = {}) {
    const moved = Object.keys(saved).filter((name) => !same(saved[name], this.saved[name]));
    this.saved = saved;
    for (const [name, change] of this.#changes) {
      if (same(change.to, saved[name]) || same(change.to, sent[name])) this.#changes.delete(name);
      else if (name in sent) change.from = saved[name];
    }
    this.#announce([...moved, ...Object.keys(sent)].filter((name) => !this.#changes.has(name)));
    return moved.filter((name) => name !== "version" && !(name in sent) && !this.#changes.has(name));
  }

  discard() {
    const names = [...this.#changes.keys()];
    this.#changes.clear();
    this.#announce(names);
  }

  #announce(names) {
    for (const name of [...names, "edit"]) this.dispatchEvent(new Event(name));
  }
}
