// Which comments the feed holds: pages from the server, then its events. Those newer than `top` await `reveal`.
import { get, latestOnly } from "../api.js";
import { status } from "../status.js";
import { follow } from "./stream.js";

const PAGE = 50;
const MOST = 1000;
const parts = (cursor) => cursor.split("-").map(Number);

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
  /** Comments that events have replaced or removed since the last request, whose answer may still hold them. */
  #overtaken = new Map();
  #read = latestOnly((query) => get("flags", { ...this.filter, ...query }));

  constructor(filter, onChange, signal) {
    Object.assign(this, { filter, onChange, signal });
  }

  /** Reads again what is on show, for the mutes, verdicts and meanings that have changed. */
  async sync() {
    const top = this.#top;
    const [time, sequence] = parts(top ?? "0-0");
    this.#overtaken.clear();
    const page = await this.#read({ limit: this.#wanted, before: top && `${time}-${sequence + 1}` });
    if (this.signal.aborted) return;
    const revealed = this.items.filter((item) => compare(item.cursor, top) > 0);
    const current = (item) => compare(item.cursor, this.#overtaken.get(key(item)) ?? "0-0") >= 0;
    this.items = [...revealed, ...page.items.filter(current)];
    this.hasOlder = page.next !== null && this.#wanted < MOST;
    if (!this.loaded) {
      // The first page may hold comments that came after `latest` was read.
      this.#top = [page.latest, page.items[0]?.cursor ?? "0-0"].sort(compare).at(-1);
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
    this.#top = [this.#top, all[0]?.cursor ?? "0-0"].sort(compare).at(-1);
    this.hasOlder ||= all.length > this.#wanted;
    this.items = all.slice(0, this.#wanted);
    this.waiting = [];
  }

  #receive(event) {
    if (this.items.some((item) => key(item) === key(event) && compare(item.cursor, event.cursor) >= 0)) return;
    if (this.#overtaken.size > 10 * MOST) this.#overtaken.clear();
    this.#overtaken.set(key(event), event.cursor);
    const others = (item) => key(item) !== key(event);
    this.items = this.items.filter(others);
    this.waiting = this.waiting.filter(others).slice(0, MOST - 1);
    if (event.flags.some((flag) => this.#passes(flag))) this.waiting.unshift(event);
    this.onChange();
  }

  #passes(flag) {
    const { expression, reviewed } = this.filter;
    const named = `${flag.expression} | ${flag.text}`.toLowerCase().includes(expression.toLowerCase());
    return named && (reviewed === "" || reviewed === `${flag.verdict !== null}`);
  }
}
