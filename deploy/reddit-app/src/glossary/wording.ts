/** A wording such as "fob someone off" as fixed words and the gaps between them. */

import type { Sense } from './sense.ts';
import { spelling, TOKEN } from './tokens.ts';

/** A slot, an article, a hyphen or a pause. */
export type Filler = 'someone' | 'something' | 'owner' | 'a' | 'the' | '-' | ',';

export interface Pattern {
  readonly words: readonly string[];
  /** `gaps[i]` stands before `words[i]`, and one more ends the wording. */
  readonly gaps: readonly (readonly Filler[])[];
}

export interface Wording extends Pattern {
  /** They share a part of speech. */
  senses(): readonly Sense[];
  /** Words that only their capitals tell from ordinary ones, such as IT. */
  readonly capitals: readonly string[];
}

const FILLERS = new Map(
  Object.entries({
    someone: 'someone somebody',
    something: 'something somewhere',
    owner: "one's someone's something's somebody's",
    a: 'a an',
    the: 'the',
    '-': '- " \'',
    ',': ', ; : . ... ? !',
  }).flatMap(([filler, tokens]) => tokens.split(' ').map((token) => [token, `@${filler}`] as const)),
);

const LOOSE = /(?<![^ ])(?:(?:some)?one's|some(?:one|thing|body)(?:'s)?|an?|the)(?![^ ])|[ ,;:.?!"'-]/g;

/** From the table's notation, such as "fob @someone off". */
export function parsePattern(notation: string): Pattern {
  const words: string[] = [];
  const gaps: Filler[][] = [[]];
  for (const part of notation.split(' ')) {
    if (part.length > 1 && part[0] === '@') gaps[words.length]?.push(part.slice(1) as Filler);
    else gaps[words.push(part)] = [];
  }
  return { words, gaps };
}

/** From a wording as people write it. */
export function patternOf(wording: string): Pattern {
  const tokens: string[] = fold(wording).match(TOKEN) ?? [];
  // Without its apostrophe a lone word may be another, as "b'y" would.
  if (tokens.length === 1 && tokens[0]?.includes("'")) return { words: tokens, gaps: [[], []] };
  const slots = tokens.some((token) => !FILLERS.has(token));
  const part = (token: string) => (slots || !/^\w/.test(token) ? FILLERS.get(token) : undefined) ?? spelling(token);
  return parsePattern(tokens.map(part).join(' '));
}

export function fold(text: string): string {
  return text
    .toLowerCase()
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/\s+/g, ' ')
    .trim();
}

/** The same for wordings that differ only in case, slots, articles, spaces and hyphens. */
export function solid(wording: string): string {
  if (/^[a-z]+$/.test(wording)) return wording;
  const lower = fold(wording);
  return spelling(lower.replace(LOOSE, '')) || lower;
}
