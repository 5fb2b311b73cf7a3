/**
 * Where a paragraph has a wording's words. No ranker stands behind this, so unlike the full product's matcher it wants
 * every word, in order, and the articles and possessives between them.
 */

import {
  ARTICLES,
  CLAUSE_WORDS,
  isContent,
  isDeterminer,
  isPossessive,
  OBJECTS,
  PARTICLES,
  PREPOSITIONS,
  setOf,
} from './grammar.ts';
import type { Pos } from './sense.ts';
import { isContraction, type Token } from './tokens.ts';
import type { Filler, Wording } from './wording.ts';

export interface Match {
  readonly wording: Wording;
  readonly pos: Pos;
  /** The tokens of the first fixed word, and after the last. */
  readonly first: number;
  readonly after: number;
  /** The first token, which may be an article or a possessive. */
  readonly start: number;
  readonly inflected: boolean;
  /** How many liberties were taken: an inserted word, or a long slot. */
  readonly strain: number;
}

const WIDEST_GAP = 4;
const INFLECTION: Record<Pos, string> = { v: 'v', n: 'n', adj: 'a', adv: '', x: '' };
const PAUSES = setOf(', ; : . ... ? !');
const DEGREE = setOf('so too really');
const SWEARING = setOf('fucking fuckin freaking bloody damn goddamn');

/** `wordings` gives those that are filed under a word. Overlapping matches are all returned. */
export function findMatches(tokens: readonly Token[], wordings: (word: string) => readonly Wording[]): Match[] {
  const places = new Map<string, number[]>();
  for (const [place, token] of tokens.entries()) {
    for (const word of token.readings.keys()) {
      if (!places.get(word)?.push(place)) places.set(word, [place]);
    }
  }
  const matches: Match[] = [];
  for (const word of places.keys()) {
    for (const wording of wordings(word)) {
      if (!wording.words.every((each) => places.has(each))) continue;
      const pos = wording.senses()[0]?.pos ?? 'x';
      for (const first of places.get(wording.words[0] ?? '') ?? []) {
        const match = matchAt(tokens, wording, pos, first);
        if (match) matches.push(match);
      }
    }
  }
  return matches;
}

/** Lone words that are written as two: "boot-licking", "blind sided". `read` gives what a token may stand for. */
export function findCompounds(
  tokens: readonly Token[],
  wordings: (word: string) => readonly Wording[],
  read: (text: string) => Token['readings'],
): Match[] {
  return tokens.flatMap((head, first) => {
    const hyphen = tokens[first + 1]?.text === '-' && tokens[first + 1]?.glued === true;
    const after = first + (hyphen ? 3 : 2);
    const tail = tokens[after - 1];
    if (!tail || !isContent(head) || !isContent(tail) || head.text.length < 3 || tail.text.length < 3) return [];
    return [...read(head.text + tail.text)].flatMap(([word, how]) =>
      wordings(word).flatMap((wording) => {
        const pos = wording.senses()[0]?.pos ?? 'x';
        const lone = wording.words.length === 1 && wording.gaps.every((gap) => !gap.length) && !wording.capitals.length;
        if (!lone || !mayInflect(wording, pos, 0, tail, how) || !wording.senses().some(({ form }) => form === word))
          return [];
        return [{ wording, pos, first, after, start: first, inflected: how !== '=', strain: Number(!hyphen) }];
      }),
    );
  });
}

function matchAt(tokens: readonly Token[], wording: Wording, pos: Pos, first: number): Match | undefined {
  const { words, gaps } = wording;
  let after = first;
  let strain = 0;
  let inflected = false;
  for (const [number, word] of words.entries()) {
    let place = after;
    const limit = number ? after + WIDEST_GAP : after;
    while (place < limit && !tokens[place]?.readings.has(word)) place++;
    const token = tokens[place];
    const how = token?.readings.get(word);
    if (!token || !how || !mayInflect(wording, pos, number, token, how)) return undefined;
    const cost = number ? fill(gaps[number] ?? [], tokens.slice(after, place), wording, pos, number) : 0;
    if (cost === undefined) return undefined;
    // A symbol is part of its neighbours, as in "/s" and "w/e".
    if (number && !token.glued && (word === '/' || words[number - 1] === '/')) return undefined;
    strain += cost;
    inflected ||= how !== '=' && how !== '~';
    after = place + 1;
  }
  const start = lead(tokens, wording, first);
  if (start === undefined || strain > 1 || !hasTail(tokens, wording, pos, after)) return undefined;
  const written = tokens.slice(first, after).map((token) => token.cased.replace(/'?s$/, ''));
  if (!wording.capitals.every((word) => written.includes(word))) return undefined;
  return { wording, pos, first, after, start, inflected, strain };
}

/** A verb phrase inflects its verb, and a noun phrase its nouns. */
function mayInflect({ words, gaps }: Wording, pos: Pos, number: number, token: Token, how: string): boolean {
  if (words.length === 1 && (isContraction(token.text) || (how.includes('~') && token.text.length < 4))) return false;
  if (how === '=' || how === '~') return true;
  if (words[number] === 'not' || words[0] === 'be')
    return words.length > 1 && (number === 0 || words[number] === 'not');
  // A compound noun easily becomes a verb: "white knighting".
  if (pos === 'n' && words.length === 2 && number === 1 && token.kinds !== 'g' && /(?:ing|ed)$/.test(token.text))
    return true;
  // "cherry-pick" inflects its last word.
  const inflects = pos !== 'v' || gaps[number]?.includes('-') || number === (words[0] === 'not' ? 1 : 0);
  return inflects && INFLECTION[pos] !== '' && how.includes(INFLECTION[pos]);
}

/** The strain of `between` in this gap, or undefined if it cannot stand there. */
function fill(
  gap: readonly Filler[],
  between: readonly Token[],
  { words }: Wording,
  pos: Pos,
  number: number,
): number | undefined {
  const pause = gap.includes(',') || words[number] === words[number - 1];
  const found = between.filter(
    ({ text, glued }) => !((text === '-' && glued) || text === '"' || text === "'" || (pause && PAUSES.has(text))),
  );
  if (!found.every((token) => token.isWord)) return undefined;
  if (found.some(({ text }) => CLAUSE_WORDS.has(text) || isContraction(text))) return undefined;
  const particle = pos === 'v' && number === 1 && PARTICLES.has(words[1] ?? '');
  if (gap.includes('someone') || gap.includes('something')) {
    const article = gap.includes('a') || gap.includes('the');
    if (article && !ARTICLES.has(found.at(-1)?.text ?? '')) return undefined;
    return fillSlot(article && found.length > 1 ? found.slice(0, -1) : found, particle || article);
  }
  if (gap.includes('owner')) {
    const owner = found.findLastIndex(isPossessive);
    const phrase = found.every(
      (token, place) => place === owner || isContent(token) || (!place && isDeterminer(token)),
    );
    const named = owner === 0 || found[owner]?.text.endsWith("'s");
    return owner >= 0 && phrase && named ? found.length - 1 - owner : undefined;
  }
  if (gap.includes('a') || gap.includes('the')) {
    const [article, ...rest] = found;
    // "take a piss" and "take the piss" are two expressions.
    const definite = article?.text === 'the' || (words.length > 2 && /^th(?:at|is)$/.test(article?.text ?? ''));
    const same = article && (gap.includes('the') ? definite : /^an?$/.test(article.text));
    return same && rest.every(isContent) ? rest.filter(({ text }) => !SWEARING.has(text)).length : undefined;
  }
  if (!found.length) return 0;
  const only = found.length === 1 ? (found[0]?.text ?? '') : '';
  const stressed =
    pos === 'v' &&
    DEGREE.has(only) &&
    words.length === 2 &&
    !PARTICLES.has(words[1] ?? '') &&
    !PREPOSITIONS.has(words[1] ?? '');
  return (particle && OBJECTS.has(only)) || stressed || SWEARING.has(only) ? 1 : undefined;
}

/** An object may be missing before a particle, since it can follow it, or be the subject of a passive. */
function fillSlot(found: readonly Token[], mayBeEmpty: boolean): number | undefined {
  if (!found.length) return mayBeEmpty ? 0 : undefined;
  const last = found.at(-1);
  if (found.some(({ text }) => PREPOSITIONS.has(text) || PARTICLES.has(text)) || ARTICLES.has(last?.text ?? ''))
    return undefined;
  if (found.length === 1) return 0;
  return isDeterminer(found[0]) || last?.kinds.includes('n') ? 1 : undefined;
}

/** Where the match starts. A lone word needs the article or possessive that its wording has: "say" is not "a say". */
function lead(tokens: readonly Token[], { words, gaps }: Wording, first: number): number | undefined {
  const gap = gaps[0] ?? [];
  const fits = (token: Token | undefined) =>
    (gap.includes('owner') && isPossessive(token)) ||
    (gap.includes('the') && token?.text === 'the') ||
    (gap.includes('a') && /^(?:an?|no|any)$/.test(token?.text ?? ''));
  // In "a-hole" the article is a letter.
  if (gap.includes('-') && gap.length > 1)
    return tokens[first - 1]?.text === '-' && fits(tokens[first - 2]) ? first - 2 : undefined;
  if (fits(tokens[first - 1])) return first - 1;
  if (!gap.some((filler) => filler === 'owner' || filler === 'a' || filler === 'the')) return first;
  return words.length > 2 || (fits(tokens[first - 2]) && tokens[first - 1]?.kinds.includes('a')) ? first : undefined;
}

function hasTail(tokens: readonly Token[], { words, gaps }: Wording, pos: Pos, after: number): boolean {
  const [filler, second] = gaps.at(-1) ?? [];
  const next = tokens[after];
  if (filler === '-' && second) return next?.text === '-' && tokens[after + 1]?.readings.has(second) === true;
  // Only a verb or a preposition takes an object, so "quite something" ends in that very word.
  if (filler === 'something' && pos !== 'v' && !PREPOSITIONS.has(words.at(-1) ?? '')) return next?.text === 'something';
  if (filler === 'a' || filler === 'the') return ARTICLES.has(next?.text ?? '');
  if (filler === 'owner') return isPossessive(next);
  if (words.length > 1 || (filler !== 'someone' && filler !== 'something')) return true;
  return tokens[after - 1]?.kinds === 'g' ? OBJECTS.has(next?.text ?? '') : next?.isWord === true;
}
