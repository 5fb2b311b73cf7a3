/** What a reader meant by the words that they typed: an inflection, a typo, a part, a question or a sentence. */

import { ASKED, type Glossary } from './glossary.ts';
import { isContent } from './grammar.ts';
import type { Sense } from './sense.ts';
import type { Table } from './table.ts';
import type { Token } from './tokens.ts';
import { fold, solid } from './wording.ts';

export const LONGEST_QUERY = 1000;
const LONGEST_EXPRESSION = 12;
const MOST_GUESSES = 8;
const QUESTIONS = [
  /^(?:what(?:'?s| is) )?(?:the )?(?:meaning|definition) of (.+)$/,
  /^(?:what|wat)(?:'?s| is| does| do| did)? (?:the (?:word|phrase|expression) )?(.+?) (?:means?|stands? for)\b/,
  /^(?:what (?:does )?means?|what(?:'?s| is| are)|define|explain):? (.+)$/,
  /^(.+) meaning$/,
];

export interface Found {
  /** Best first. */
  readonly senses: readonly Sense[];
  /** `exact` allows for inflection. A `typo` is one letter away, in a long expression. */
  readonly fit: 'exact' | 'typo' | 'guess';
}

/** Senses' numbers by the `solid` of each wording. Only a look-up needs it, so the start does not wait for it. */
const indexes = new WeakMap<Table, Map<string, { wording: string; numbers: number[] }>>();

function indexOf(table: Table) {
  let index = indexes.get(table);
  if (!index) {
    index = new Map();
    for (const [wording, number] of table.spellings()) {
      const key = solid(wording);
      if (!index.get(key)?.numbers.push(number))
        index.set(key, { wording: ` ${wording.replaceAll('-', ' ')} `, numbers: [number] });
    }
    indexes.set(table, index);
  }
  return index;
}

/** The shipped senses of exactly this form. */
export function shippedSenses(table: Table, form: string): Sense[] {
  const numbers = new Set(indexOf(table).get(solid(form))?.numbers);
  return [...numbers].map((number) => table.sense(number)).filter((sense) => fold(sense.form) === fold(form));
}

function trimmed(text: string): string {
  return fold(text).replace(/^[\s"'“”„«»`*_¿]+|[\s"'“”„«»`*_?？!.,:;]+$/g, '');
}

/** "fob off", given "What does 'fob off' mean?" */
export function subjectOf(query: string): string {
  const whole = trimmed(query);
  return trimmed(QUESTIONS.map((question) => question.exec(whole)?.[1]).find(Boolean) ?? whole);
}

export function lookUp(glossary: Glossary, query: string): Found {
  const { table, community } = glossary;
  const index = indexOf(table);
  const whole = trimmed(query.slice(0, LONGEST_QUERY));
  // "what's the catch" is an expression itself.
  const text = index.has(solid(whole)) ? whole : subjectOf(whole);
  const [tokens = [], matches = []] = glossary.matches(text)[0] ?? [];
  const own = community.senses.flatMap((sense) =>
    [sense.form, ...sense.variants].map((each) => [solid(each), sense] as const),
  );
  const under = (key: string) => [
    ...own.filter(([each]) => each === key).map(([, sense]) => sense),
    ...(index.get(key)?.numbers ?? []).map((number) => table.sense(number)),
  ];
  const weight = (sense: Sense) =>
    sense.worth * Math.sqrt(sense.often) + (sense.own ? 2 : 0) + (fold(sense.form) === text ? 1 : 0);
  const found = (fit: Found['fit'], senses: Sense[]): Found | undefined => {
    const ranked = [...new Map(senses.map((sense) => [sense.id, community.corrected(sense)])).values()]
      // Nobody who mistyped an innocent word should be shown a slur.
      .filter((sense) => !community.isMuted(sense.form) && (fit === 'exact' || !sense.tags.includes('slur')))
      .sort((one, other) => weight(other) - weight(one));
    return ranked.length ? { fit, senses: fit === 'exact' ? ranked : ranked.slice(0, MOST_GUESSES) } : undefined;
  };
  const within = () =>
    found(
      'guess',
      glossary.scan(text, ASKED).map((flag) => flag.sense),
    );
  const none: Found = { fit: 'guess', senses: [] };
  if (!text || community.isMuted(text)) return none;
  if (tokens.length > LONGEST_EXPRESSION) return within() ?? none;

  const key = solid(text);
  const covering = matches.filter(({ first, after }) =>
    tokens.every((token, place) => (place >= first && place < after) || !isContent(token)),
  );
  const most = Math.max(...covering.map(({ wording }) => wording.words.length));
  const matched = covering
    .filter(({ wording }) => wording.words.length === most)
    .flatMap(({ wording }) => wording.senses());
  const listed = [key, ...uninflected(tokens)].flatMap(under);
  const exact = listed.length ? listed : matched;
  if (exact.length) return found('exact', exact) ?? none;

  const near = (edits: number) =>
    [...own.map(([each]) => each), ...index.keys()].filter((each) => isWithin(key, each, edits)).flatMap(under);
  const words = tokens.filter(isContent).map((token) => [...token.readings.keys()].map((word) => ` ${word} `));
  const parts = () =>
    [...index.values()]
      .filter(
        ({ wording }) => words.length && words.every((readings) => readings.some((word) => wording.includes(word))),
      )
      .flatMap(({ numbers }) => numbers.map((number) => table.sense(number)));
  const ordinary = tokens.length === 1 && Boolean(tokens[0]?.kinds);
  return (
    (key.length >= 6 && !ordinary ? found('typo', near(1)) : undefined) ??
    found('guess', parts()) ??
    within() ??
    (key.length >= 4 && !ordinary ? found('guess', near(key.length >= 9 ? 2 : 1)) : undefined) ??
    none
  );
}

/** The `solid` of the text with one of its words in another reading. */
function uninflected(tokens: readonly Token[]): string[] {
  const words = tokens.map((token) => token.text);
  return tokens.flatMap((token, place) =>
    [...token.readings]
      .filter(([, how]) => tokens.length > 1 || (how !== '~' && token.kinds !== 'g'))
      .map(([word]) => solid(words.with(place, word).join(' '))),
  );
}

/** Can so many letters be added, dropped, changed or swapped with the next to make one text the other? */
function isWithin(one: string, other: string, edits: number): boolean {
  if (Math.abs(one.length - other.length) > edits) return false;
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  if (same === one.length || same === other.length) return true;
  if (!edits) return false;
  const rest = (mine: number, theirs: number) =>
    isWithin(one.slice(same + mine), other.slice(same + theirs), edits - 1);
  const swapped = one[same] === other[same + 1] && one[same + 1] === other[same];
  return rest(1, 1) || rest(1, 0) || rest(0, 1) || (swapped && rest(2, 2));
}
