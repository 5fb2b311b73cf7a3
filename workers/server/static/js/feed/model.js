// Which comments the feed holds: pages from the server, then its events. Those newer than `top` await `reveal`,
// but one that is edited while on show keeps its `place`.
import { isBusy } from "../actions.js";
import { get, latestOnly } from "../api.js";
import { status } from "../status.js";
import { passes } from "./filters.js";
import { follow } from "./stream.js";

const PAGE = 50;
const MOST = 1000;
const parts = (cursor) => cursor.split("-").map(Number);
const justAfter = (cursor) => `${parts(cursor)[0]}-${parts(cursor)[1] + 1}`;
const newest = (...cursors) => cursors.filter(Boolean).sort(compare).at(-1);
const key = ({ community, id }) => `${community}\n${id}`;

function compare(a, b) {
  const [[time, sequence], [otherTime, otherSequence]] = [parts(a), parts(b)];
  return time - otherTime || sequence - otherSequence;
}

export class FeedModel {
  items = [];
  waiting = [];
  hasOlder = false;
  loaded = false;
  #wanted = PAGE;
  #top;
  #places = new Map();
  /** Edits of comments on show, while they are newer than `top` and so on no page. */
  #edits = new Map();
  /** Comments that events have replaced or removed since the last request, whose answer may still hold them. */
  #overtaken = new Map();
  #read = latestOnly((top, edits) => Promise.all([this.#page(top), ...edits.map((edit) => this.#again(edit))]));

  constructor(filter, onChange, signal) {
    Object.assign(this, { filter, onChange, signal });
  }

  /** Reads again what is on show, for the mutes, verdicts and meanings that have changed. */
  async sync() {
    const [top, edits] = [this.#top, [...this.#edits.values()]];
    this.#overtaken.clear();
    const [page, ...edited] = await this.#read(top, edits);
    // A change that is under way would seem undone, and brings a sync of its own.
    if (this.signal.aborted || (this.loaded && isBusy())) return;
    const since = this.items.filter((item) => compare(item.cursor, top) > 0 && !edits.some((edit) => edit.cursor === item.cursor));
    const current = (item) => compare(item.cursor, this.#overtaken.get(key(item)) ?? "0-0") >= 0;
    this.#show([...since, ...[...page.items, ...edited.flat()].filter(current)]);
    this.hasOlder = page.next !== null && this.#wanted < MOST;
    if (!this.loaded) {
      // The first page may hold comments that came after `latest` was read.
      this.#top = newest(page.latest, page.items[0]?.cursor);
      follow(this.filter.community, page.latest, (event) => this.#receive(event), this.signal);
    }
    this.loaded = true;
    this.onChange();
  }

  older() {
    this.#wanted = Math.min(MOST, this.#wanted + PAGE);
    return this.sync();
  }

  reveal() {
    const oldest = Date.now() / 1000 - status.retention_hours * 3600;
    const all = [...this.waiting, ...this.items].filter((item) => item.received > oldest);
    this.#top = newest(this.#top, this.waiting[0]?.cursor, ...[...this.#edits.values()].map((edit) => edit.cursor));
    this.hasOlder ||= all.length > this.#wanted;
    this.#places = new Map(this.items.map((item) => [key(item), item.place]));
    this.#edits.clear();
    this.#show(all.slice(0, this.#wanted));
    this.waiting = [];
  }

  /** The server ends a page early if few comments pass the filters. */
  async #page(top) {
    const page = await get("flags", { ...this.filter, limit: this.#wanted, before: top && justAfter(top) });
    for (let tries = this.#wanted / 10; tries > 0 && page.next && page.items.length < this.#wanted; tries--) {
      const more = await get("flags", { ...this.filter, limit: this.#wanted - page.items.length, before: page.next });
      Object.assign(page, { items: [...page.items, ...more.items], next: more.next });
    }
    return page;
  }

  async #again(edit) {
    const { items } = await get("flags", { ...this.filter, limit: 1, before: justAfter(edit.cursor) });
    return items.filter((item) => item.cursor === edit.cursor);
  }

  #show(items) {
    for (const item of items) {
      item.place = this.#places.get(key(item)) ?? item.cursor;
      this.#places.set(key(item), item.place);
    }
    this.items = items.toSorted((a, b) => compare(b.place, a.place));
  }

  #receive(event) {
    if (this.items.some((item) => key(item) === key(event) && compare(item.cursor, event.cursor) >= 0)) return;
    if (this.#overtaken.size > 10 * MOST) this.#overtaken.clear();
    this.#overtaken.set(key(event), event.cursor);
    const others = (item) => key(item) !== key(event);
    this.items = this.items.filter(others);
    this.waiting = this.waiting.filter(others).slice(0, MOST - 1);
    const wanted = event.flags.some((flag) => passes(this.filter, flag));
    if (this.#places.has(key(event))) {
      this.#edits.set(key(event), { cursor: event.cursor });
      if (wanted) this.#show([...this.items, event]);
    } else if (wanted) this.waiting.unshift(event);
    this.onChange();
  }
}
