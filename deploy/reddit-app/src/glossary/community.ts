/** What a subreddit's moderators have taught the app: their entries, their corrections and their mutes. */

import { type Entry, isCorrection, items, looksRude } from './entry.ts';
import type { Pos, Sense } from './sense.ts';
import type { Table } from './table.ts';
import { patternOf, solid, type Wording } from './wording.ts';

export class Community {
  /** Its own entries, which always match. */
  readonly senses: Sense[] = [];
  /** The regular forms of their words, which the table may lack. */
  readonly inflections = new Map<string, [string, string][]>();
  readonly #wordings = new Map<string, Wording[]>();
  readonly #corrections = new Map<string, Entry>();
  readonly #muted: ReadonlySet<string>;

  constructor(entries: readonly Entry[] = [], mutes: readonly string[] = []) {
    this.#muted = new Set(mutes.map(solid));
    for (const entry of entries) {
      if (isCorrection(entry)) this.#corrections.set(entry.id, entry);
      else this.#add(entry);
    }
  }

  wordings(word: string): readonly Wording[] {
    return this.#wordings.get(word) ?? [];
  }

  /** Case, slots, articles and hyphens make no difference. */
  isMuted(...wordings: string[]): boolean {
    return this.#muted.size > 0 && wordings.some((wording) => this.#muted.has(solid(wording)));
  }

  corrected(sense: Sense): Sense {
    const entry = this.#corrections.get(sense.id);
    if (!entry) return sense;
    const example = entry.meaning === sense.meaning ? sense.example : '';
    return {
      ...sense,
      meaning: entry.meaning,
      plain: entry.plain,
      tags: items(entry.tags),
      rude: looksRude(entry),
      example,
    };
  }

  /** If so, its translation is of another meaning. */
  isReworded(sense: Sense, table: Table): boolean {
    return this.#corrections.has(sense.id) && table.byId(sense.id)?.meaning !== sense.meaning;
  }

  #add(entry: Entry): void {
    const sense: Sense = {
      ...{
        id: `own:${entry.form}`,
        form: entry.form,
        meaning: entry.meaning,
        plain: entry.plain,
        example: entry.example,
      },
      ...{ regions: items(entry.regions), tags: items(entry.tags), variants: items(entry.variants) },
      ...{ pos: entry.pos as Pos, worth: 1, hard: 1, often: 1, rude: looksRude(entry), own: true },
    };
    this.senses.push(sense);
    // Moderators seldom give a part of speech, and expect "sesh" to find "seshes".
    const inflecting = sense.pos === 'x' ? (['n', 'v'] as const).map((pos) => ({ ...sense, pos })) : [sense];
    for (const wording of [sense.form, ...sense.variants]) {
      const { words, gaps } = patternOf(wording);
      const capitals = wording.split(/[ -]/).filter((word) => /^[A-Z]{2,}$/.test(word));
      const anchor = words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
      for (const each of inflecting) file(this.#wordings, anchor, { words, gaps, capitals, senses: () => [each] });
      for (const word of new Set([words[0] ?? '', words.at(-1) ?? ''])) {
        for (const [form, how] of regularForms(word)) file(this.inflections, form, [word, how]);
      }
    }
  }
}

function file<T>(shelves: Map<string, T[]>, key: string, value: T): void {
  if (!shelves.get(key)?.push(value)) shelves.set(key, [value]);
}

function regularForms(word: string): [string, string][] {
  if (word.length < 3) return [];
  const soft = word.replace(/(?<=[^aeiou])y$/, 'i');
  const stem = /^[^aeiou]*[aeiou][^aeiouwxy]$/.test(word) ? word + word.at(-1) : word.replace(/(?<!e)e$/, '');
  const plural = soft !== word || /(?:[sxz]|[cs]h)$/.test(word) ? `${soft}es` : `${word}s`;
  return [
    [plural, 'nv'],
    [soft !== word ? `${soft}ed` : `${stem.replace(/e$/, '')}ed`, 'v'],
    [`${stem}ing`, 'v'],
  ];
}
