/** The shipped glossary, as `nativelike glossary export --format app` writes it. */

import type { Pos, Sense } from './sense.ts';
import { parsePattern, type Wording } from './wording.ts';

const FORMAT = 1;

interface Stored {
  format: number;
  senses: string[];
  index: Record<string, string>;
  words: Record<string, string>;
  languages: Record<string, { name: string; meanings: string; messages: Record<string, string> }>;
}

/** What the dictionary says of a token. */
export interface Word {
  /** Of n, v, a (adjective), r (adverb) and g (grammar word). Empty if it is no ordinary word. */
  readonly kinds: string;
  /** Each word that it is a form of, and how: = (spelling), ~ (loose spelling), n, v or a (inflection). */
  readonly bases: readonly (readonly [string, string])[];
}

const UNKNOWN: Word = { kinds: '', bases: [] };

function own<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

function items(cell = ''): string[] {
  return cell ? cell.split(';') : [];
}

/** Rows are split when they are first wanted, which keeps the start short. */
export class Table {
  readonly #stored: Stored;
  readonly #senses = new Map<number, Sense>();
  readonly #wordings = new Map<string, Wording[]>();
  readonly #meanings = new Map<string, Map<string, string>>();

  constructor(json: string) {
    this.#stored = JSON.parse(json) as Stored;
    if (this.#stored.format !== FORMAT) throw new Error(`the table has format ${this.#stored.format}, not ${FORMAT}`);
  }

  sense(number: number): Sense {
    let sense = this.#senses.get(number);
    if (!sense) {
      const cells = this.#stored.senses[number]?.split('\t') ?? [];
      const [id = '', form = '', meaning = '', pos, rating = '', regions, tags, variants, plain = '', example = ''] =
        cells;
      const chance = (place: number) => (Number(rating[place]) + 0.5) / 10;
      sense = {
        ...{ id, form, meaning, plain, example, pos: pos as Pos, own: false, rude: Boolean(cells[10]) },
        ...{ worth: chance(0), hard: chance(1), often: chance(2) },
        ...{ regions: items(regions), tags: items(tags), variants: items(variants) },
      };
      this.#senses.set(number, sense);
    }
    return sense;
  }

  byId(id: string): Sense | undefined {
    const number = this.#stored.senses.findIndex((row) => row.startsWith(`${id}\t`));
    return number < 0 ? undefined : this.sense(number);
  }

  /** Every form and variant, with the number of its sense. */
  *spellings(): Generator<[string, number]> {
    for (const [number, row] of this.#stored.senses.entries()) {
      const cells = row.split('\t', 8);
      for (const wording of [cells[1] ?? '', ...items(cells[7])]) yield [wording, number];
    }
  }

  /** The wordings that are filed under this word, which is the rarest of each. */
  wordings(word: string): readonly Wording[] {
    let found = this.#wordings.get(word);
    const lines = found ? undefined : own(this.#stored.index, word);
    if (lines) {
      found = lines.split('\n').map((line) => {
        const [pattern = '', numbers = '', capitals] = line.split('\t');
        const senses = () => numbers.split(' ').map((number) => this.sense(Number(number)));
        return { ...parsePattern(pattern), senses, capitals: capitals?.split(' ') ?? [] };
      });
      this.#wordings.set(word, found);
    }
    return found ?? [];
  }

  word(token: string): Word {
    const row = own(this.#stored.words, token);
    if (row === undefined) return UNKNOWN;
    const [kinds = '', ...links] = row.split(' ');
    return { kinds, bases: links.map((link) => link.split(':') as [string, string]) };
  }

  /** The name of each language, by its code. */
  languages(): Map<string, string> {
    return new Map(Object.entries(this.#stored.languages).map(([code, { name }]) => [code, name]));
  }

  translation(id: string, language: string): string | undefined {
    const rows = own(this.#stored.languages, language)?.meanings;
    if (!rows) return undefined;
    if (!this.#meanings.has(language)) {
      this.#meanings.set(language, new Map(rows.split('\n').map((row) => row.split('\t') as [string, string])));
    }
    return this.#meanings.get(language)?.get(id);
  }

  /** One of the bot's sentences in a language, or else in English. */
  message(english: string, language: string): string {
    return own(own(this.#stored.languages, language)?.messages ?? {}, english) ?? english;
  }
}
