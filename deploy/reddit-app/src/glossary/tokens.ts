import { toProse } from './prose.ts';
import type { Table } from './table.ts';

export interface Token {
  /** In lower case. */
  readonly text: string;
  readonly cased: string;
  /** UTF-16 offsets in the Markdown. */
  readonly start: number;
  readonly end: number;
  readonly isWord: boolean;
  /** No space stands before it. */
  readonly glued: boolean;
  /** As in `Word`. */
  readonly kinds: string;
  /** Each word that it may stand for, and how, as in `Word`. */
  readonly readings: ReadonlyMap<string, string>;
}

export const TOKEN = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*(?:'[\p{L}\p{N}]+)*|\.{2,}|\S/gu;
const WORD = /^[\p{L}\p{N}]/u;
const ASCII = /^[ -~]*$/;

/** Without accents or apostrophes, as the words of a wording are. */
export function spelling(token: string): string {
  const bare = ASCII.test(token) ? token : token.normalize('NFKD').replace(/\p{M}/gu, '');
  return bare.replaceAll("'", '') || token;
}

export function isContraction(token: string): boolean {
  return /^(?:\w+(?:n't|'ll|'re|'ve|'m)|(?:i|you|he|she|we|they|it|that|there|here|what|who|let)'[sd])$/.test(token);
}

/** More words that a token may stand for. */
export type Inflections = ReadonlyMap<string, readonly (readonly [string, string])[]>;

export function read(text: string, table: Table, more?: Inflections): Pick<Token, 'kinds' | 'readings'> {
  const { kinds, bases } = table.word(text);
  const readings = new Map([...(more?.get(text) ?? []), ...bases]);
  if (text.endsWith("'s") && !isContraction(text)) readings.set(text.slice(0, -2), 'n');
  if (/([a-z])\1\1/.test(text)) {
    for (const run of ['$1', '$1$1']) readings.set(text.replace(/([a-z])\1{2,}/g, run), '~');
  }
  return { kinds, readings: readings.set(spelling(text), '=').set(text, '=') };
}

/** The tokens of each paragraph. */
export function tokenize(markdown: string, table: Table, more?: Inflections): Token[][] {
  const { text, places } = toProse(markdown);
  const known = new Map<string, ReturnType<typeof read>>();
  const paragraphs: Token[][] = [];
  let offset = 0;
  for (const line of text.split('\n')) {
    const tokens: Token[] = [];
    let last = -1;
    for (const { 0: cased, index } of line.matchAll(TOKEN)) {
      const lower = cased.toLowerCase();
      const word = known.get(lower) ?? read(lower, table, more);
      known.set(lower, word);
      tokens.push({
        text: lower,
        cased,
        start: places[offset + index] ?? 0,
        end: (places[offset + index + cased.length - 1] ?? 0) + 1,
        isWord: WORD.test(cased),
        glued: index === last,
        kinds: word.kinds,
        readings: word.readings,
      });
      last = index + cased.length;
    }
    if (tokens.length) paragraphs.push(tokens);
    offset += line.length + 1;
  }
  return paragraphs;
}
