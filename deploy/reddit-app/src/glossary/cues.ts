/** Model-written words that speak for or against a sense. `data/cues.csv` explains their notation. */

import { parse } from 'csv-parse/sync';
import {
  BE,
  DEGREE,
  GET,
  isContent,
  isDeterminer,
  isPossessive,
  MODALS,
  OBJECTS,
  PERSONS,
  SUBJECTS,
} from './grammar.ts';
import type { Match } from './matcher.ts';
import type { Token } from './tokens.ts';

const NEARBY = 15;
const among = (words: ReadonlySet<string>) => (token: Token | undefined) => words.has(token?.text ?? '');
export const CLASSES: Record<string, (token: Token | undefined) => boolean> = {
  BE: among(BE),
  GET: among(GET),
  VERY: among(DEGREE),
  WILL: among(MODALS),
  THEY: among(SUBJECTS),
  THEM: among(PERSONS),
  IT: among(OBJECTS),
  MY: isPossessive,
  THE: isDeterminer,
  WORD: isContent,
  NUMBER: (token) => /^\d/.test(token?.text ?? ''),
  '.': (token) =>
    !token || (!token.isWord && !(token.glued && /^[-'/]$/.test(token.text))) || /^(?:lol|lmao)$/.test(token.text),
};

export interface Row {
  readonly id: string;
  readonly form: string;
  readonly for: string;
  readonly against: string;
}

export class Cues {
  readonly rows: ReadonlyMap<string, Row>;

  constructor(csv: string) {
    const rows = parse<Row>(csv, { columns: true, comment: '#', comment_no_infix: true, skip_empty_lines: true });
    this.rows = new Map(rows.map((row) => [row.id, row]));
  }

  /** What the words around a match say of one of its senses. */
  verdict(id: string, tokens: readonly Token[], match: Match): 'against' | 'for' | 'nearby' | 'silent' | undefined {
    const row = this.rows.get(id);
    if (!row) return undefined;
    const holding = (cues: string) => cues.split('; ').filter((cue) => cue && holds(cue, tokens, match));
    if (holding(row.against).length) return 'against';
    const found = holding(row.for);
    if (found.length) return found.some((cue) => cue.includes('_')) ? 'for' : 'nearby';
    return row.for ? 'silent' : undefined;
  }
}

function is(choices: string, token: Token | undefined): boolean {
  return choices
    .split('/')
    .some((choice) => CLASSES[choice]?.(token) ?? (token?.text === choice || token?.readings.has(choice)));
}

function holds(cue: string, tokens: readonly Token[], { first, after }: Match): boolean {
  const parts = cue.split(' ');
  const centre = parts.findIndex((part) => part.startsWith('_'));
  if (centre < 0) {
    const around = [...tokens.slice(Math.max(first - NEARBY, 0), first), ...tokens.slice(after, after + NEARBY)];
    return around.some((token) => is(cue, token));
  }
  return parts.every((part, number) =>
    number === centre
      ? tokens[first]?.text.endsWith(part.slice(1))
      : is(part, tokens[number < centre ? first - centre + number : after + number - centre - 1]),
  );
}
