/** A row of a subreddit's own glossary, with the columns and the limits of the full product's CSV files. */

import { PARTS_OF_SPEECH, type Sense } from './sense.ts';
import { fold } from './wording.ts';

export const COLUMNS = [
  'form',
  'meaning',
  'pos',
  'grade',
  'use',
  'plain',
  'regions',
  'tags',
  'variants',
  'origin',
  'id',
  'rating',
  'example',
] as const;
export const TAGS = ['insult', 'slur', 'sexual', 'vulgar'];
export type Entry = Readonly<Record<(typeof COLUMNS)[number], string>>;

/** The `origin` of an own entry, which keeps it one even if it reads like a shipped sense. */
export const OWN = 'community';
export const LONGEST_FORM = 120;
const LONGEST_MEANING = 300;
const MOST_VARIANTS = 30;
const RUDE_FORM = /fuck|shit|\b(?:cunt|wank|bitch|slut|whore|retard|nigg[ae]|fag(?:s|got)?\b|chink|dyke|spaz)/;
const RUDE_MEANING = /\b(?:sex(?:ual\w*)?|slur|insulting|offensive|rude (?:name|way|word|sign))\b/i;

/** Something that a person typed cannot be used. The message is for them. */
export class InputError extends Error {}

export function items(cell: string): string[] {
  return cell
    .split(';')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** An entry with a shipped sense's id gives that sense another meaning, and leaves it to the app where it is found. */
export function isCorrection(entry: Entry): boolean {
  return /^s[\da-f]{8}$/.test(entry.id);
}

export function looksRude({ form, meaning = '', tags = '' }: Partial<Entry> & { form: string }): boolean {
  return Boolean(tags) || RUDE_FORM.test(form) || RUDE_MEANING.test(meaning);
}

/** Only form and meaning are required. `isOrdinary` tells which words in capitals must stay so, as IT must. */
export function toEntry(row: Partial<Entry>, isOrdinary: (word: string) => boolean): Entry {
  const text = (cell = '') => cell.replace(/\s+/g, ' ').trim();
  const list = (cell = '') => items(fold(cell).replaceAll(',', ';'));
  const wording = (cell = '') => {
    const words = text(cell).split(' ');
    const shouted = words.length > 1 && cell === cell.toUpperCase();
    return words
      .map((word) => (!shouted && /^[A-Z]{2,5}$/.test(word) && isOrdinary(fold(word)) ? word : fold(word)))
      .join(' ');
  };
  const variants = items(row.variants ?? '').map(wording);
  const entry: Entry = {
    form: wording(row.form),
    meaning: text(row.meaning),
    pos: fold(row.pos ?? '') || 'x',
    grade: text(row.grade).replace(/[.,]0*$/, '') || '2',
    use: fold(row.use ?? '') || 'always',
    plain: text(row.plain),
    regions: list(row.regions).join('; '),
    tags: list(row.tags).join('; '),
    variants: variants.join('; '),
    origin: text(row.origin),
    id: text(row.id),
    rating: fold(row.rating ?? ''),
    example: text(row.example),
  };
  const refuse = (fault: string) => {
    throw new InputError(`"${entry.form.slice(0, 40)}" ${fault}`);
  };
  if ([entry.form, ...variants].some((each) => each.length > LONGEST_FORM || !/[\p{L}\p{N}]/u.test(each))) {
    refuse(`needs a word, and at most ${LONGEST_FORM} characters`);
  }
  if (!entry.meaning) refuse('needs a meaning');
  for (const column of ['meaning', 'plain', 'example', 'id', 'regions', 'origin'] as const) {
    if (entry[column].length > LONGEST_MEANING) refuse(`has over ${LONGEST_MEANING} characters under ${column}`);
  }
  if (variants.length > MOST_VARIANTS) refuse(`has more than ${MOST_VARIANTS} variants`);
  const choices = { pos: PARTS_OF_SPEECH, grade: ['1', '2'], use: ['always', 'mixed', 'rarely'], tags: TAGS };
  for (const [column, allowed] of Object.entries<readonly string[]>(choices)) {
    const cell = entry[column as keyof typeof choices];
    const wrong = (column === 'tags' ? items(cell) : [cell]).find((value) => !allowed.includes(value));
    if (wrong) refuse(`has "${wrong.slice(0, 40)}" under ${column}; use one of ${allowed.join(', ')}`);
  }
  if (!/^(?:w\d h\d o\d)?$/.test(entry.rating)) refuse('has a bad rating; write it as in "w9 h8 o5"');
  return entry;
}

/** A row as an own entry or as a correction. `senses` are the shipped ones of its form. */
export function anchored(entry: Entry, senses: readonly Sense[]): Entry {
  const isKnown = (sense: Sense) =>
    sense.meaning === entry.meaning && items(entry.variants).every((each) => sense.variants.includes(each));
  if (senses.some((sense) => sense.id === entry.id)) return entry;
  const same = entry.origin === OWN ? undefined : senses.find(isKnown);
  if (!same) return { ...entry, id: '', origin: OWN };
  return {
    ...entry,
    id: same.id,
    pos: same.pos,
    plain: entry.plain || same.plain,
    tags: entry.tags || same.tags.join('; '),
  };
}
