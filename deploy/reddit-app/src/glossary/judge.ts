/**
 * How likely a match is to have a sense. The sense's rating gives the odds, and each sign in the text multiplies them.
 * The factors are round numbers from knowledge of English: none may be fitted on Reddit's text.
 */

import type { Cues } from './cues.ts';
import {
  ARTICLES,
  BE,
  isContent,
  isDeterminer,
  MODALS,
  OBJECTS,
  PARTICLES,
  POSSESSIVES,
  PREPOSITIONS,
  SUBJECTS,
  setOf,
} from './grammar.ts';
import type { Match } from './matcher.ts';
import type { Sense } from './sense.ts';
import type { Token } from './tokens.ts';

const RULED_OUT = 1 / 30;
const UNLIKELY = 1 / 4;
const DOUBTFUL = 1 / 2;
const LIKELIER = 2;
const LIKELY = 8;
const STRESSING = setOf('so very pretty kinda super');
const CUED = { against: RULED_OUT, silent: DOUBTFUL, nearby: LIKELY, for: 16 };
const OPENERS = setOf('. ... ! ? : " ( - — | \ufffc');

export function chance(sense: Sense, match: Match, tokens: readonly Token[], cues: Cues): number {
  const verdict = cues.verdict(sense.id, tokens, match);
  const signs = [letterCase(match, tokens), shape(match, tokens), verdict === 'for' ? 1 : grammar(match, tokens)];
  const { often } = sense;
  const odds = signs.reduce((product, sign) => product * sign, (often / (1 - often)) * (verdict ? CUED[verdict] : 1));
  return odds / (1 + odds);
}

const isTitled = (token: Token | undefined) =>
  /^\p{Lu}\p{Ll}/u.test(token?.cased ?? '') && !token?.text.startsWith("i'");
const isCapitals = (token: Token | undefined) => /^\p{Lu}{2,}s?$/u.test(token?.cased ?? '');

/** Capitals in the middle of a sentence make a name, and a short ordinary word in capitals is an abbreviation. */
function letterCase({ first, after }: Match, tokens: readonly Token[]): number {
  const opens = (place: number) =>
    place === 0 || OPENERS.has(tokens[place - 1]?.text ?? '') || !/^[\w,;'&/]/.test(tokens[place - 1]?.text ?? '');
  const words = tokens.slice(first, after).filter((token) => token.isWord);
  const [word] = words;
  if (words.length > 1) {
    const later = words.slice(1).filter(isContent);
    return later.length && later.every(isTitled) && (isTitled(word) || !isContent(word)) ? UNLIKELY ** 2 : 1;
  }
  if (isTitled(word)) return !opens(first) || isTitled(tokens[after]) ? RULED_OUT : word?.kinds ? 1 : DOUBTFUL;
  const shouted = isCapitals(tokens[first - 1]) || isCapitals(tokens[after]);
  return isCapitals(word) && word?.kinds && !shouted && word.text.length < 5 ? DOUBTFUL : 1;
}

function shape({ wording, pos, first, after, start, inflected, strain }: Match, tokens: readonly Token[]): number {
  const [before, word, next] = [tokens[first - 1], tokens[first], tokens[after]];
  const { words, gaps } = wording;
  let factor = strain && words.length < 3 ? DOUBTFUL : 1;
  const joins = (mark: Token | undefined, other: Token | undefined, glued = false) =>
    glued && other?.isWord && /^[-_.=]$/.test(mark?.text ?? '') && mark?.glued;
  // It is a piece of a longer compound.
  if (joins(before, tokens[first - 2], word?.glued) && before?.text !== '.') factor *= UNLIKELY;
  if (joins(next, tokens[after + 1], tokens[after + 1]?.glued) && next?.text !== '.') factor *= UNLIKELY;
  if (!word?.isWord && word?.glued && before?.isWord) factor *= RULED_OUT;
  const hyphen = tokens.slice(first, after).some((token) => token.text === '-');
  if (words.length > 1) {
    const wanted = gaps.some((gap) => gap.includes('-'));
    // "run-in" is one thing, and "run in" mostly another.
    if (wanted && !hyphen && tokens.slice(first, after).some((token) => token.kinds === 'g') && !isDeterminer(before))
      factor *= words.length > 2 ? DOUBTFUL : UNLIKELY ** 2;
    // Grammar words meet by chance, above all before an open slot: "up to something".
    if (!hyphen && words.length === 2 && tokens.slice(first, after).every((token) => token.kinds === 'g')) {
      factor *= gaps.at(-1)?.includes('something') && next?.text !== 'something' ? UNLIKELY : DOUBTFUL;
    }
    if (hyphen && pos !== 'v') factor *= LIKELIER;
    if (hyphen && pos === 'v' && !inflected && !wanted) factor *= UNLIKELY;
    return factor;
  }
  // "bearing" and "goods" are words of their own, and "bps" is seldom the plural of "bp".
  if (
    inflected &&
    ((pos === 'v' && /[na]/.test(word?.kinds ?? '') && !word?.text.endsWith('s')) || (words[0] ?? '').length < 4)
  )
    factor *= DOUBTFUL;
  if (inflected && pos === 'adj') factor *= DOUBTFUL;
  // Two letters, or a number, can stand for anything.
  if (word && (word.text.length < 3 || /^\d+$/.test(word.text)) && start === first) factor *= DOUBTFUL;
  return factor;
}

/** Whether its neighbours let it be the entry's part of speech. */
function grammar({ wording, pos, first, after, inflected }: Match, tokens: readonly Token[]): number {
  const [word, before, next] = [tokens[first], tokens[first - 1]?.text ?? '', tokens[after]?.text ?? ''];
  if (!word) return 1;
  const lone = wording.words.length === 1;
  const determined = ARTICLES.has(before) || (POSSESSIVES.has(before) && !/^(?:her|its|ur|your)$/.test(before));
  const governed = (SUBJECTS.has(before) && !/^(?:you|u)$/.test(before)) || MODALS.has(before);
  // A word in a part of speech that the dictionary does not give it is not in its everyday sense: "so clutch".
  if (lone && word.kinds && word.kinds !== 'g') {
    if (pos === 'v' && !word.kinds.includes('v') && (governed || /(?:ed|ing)$/.test(inflected ? word.text : '')))
      return LIKELY;
    if (pos === 'adj' && !/[ar]/.test(word.kinds) && STRESSING.has(before) && !isContent(tokens[after])) return LIKELY;
    if (pos === 'n' && !word.kinds.includes('n') && /^an?$/.test(before) && !tokens[after]?.isWord) return LIKELY;
  }
  if (pos === 'v') {
    const participle = inflected && !word.text.endsWith('s');
    if (determined) return participle ? DOUBTFUL : UNLIKELY ** 2;
    if (!participle && PREPOSITIONS.has(before) && before !== 'to') return UNLIKELY;
    if (!inflected && BE.has(before) && word.kinds.includes('a')) return UNLIKELY;
    // The last word of "bank on" or "lay into" may only begin the next phrase.
    if (
      wording.words.length === 2 &&
      !participle &&
      word.kinds.includes('n') &&
      !governed &&
      before !== 'to' &&
      (PREPOSITIONS.has(wording.words[1] ?? '') || PARTICLES.has(wording.words[1] ?? '')) &&
      isContent(tokens[first - 1]) &&
      !tokens[first - 1]?.kinds.includes('r')
    )
      return DOUBTFUL;
    return lone && word.kinds.includes('n') && (governed || participle) ? LIKELIER : 1;
  }
  if (pos === 'n' && word.kinds.includes('v')) {
    if (governed || (lone && (OBJECTS.has(next) || ARTICLES.has(next)) && next !== 'that' && !determined))
      return UNLIKELY;
    if (before === 'to' && !inflected) return UNLIKELY;
  }
  if (pos === 'adj' && word.kinds.includes('v') && (governed || (lone && (OBJECTS.has(next) || ARTICLES.has(next)))))
    return UNLIKELY;
  return 1;
}

/** Slang is spelt like many a foreign word, so a paragraph with hardly any English words says little. */
export function looksForeign(tokens: readonly Token[], matches: readonly Match[]): boolean {
  const listed = new Set(matches.map(({ first }) => tokens[first]).filter((token) => (token?.text.length ?? 0) > 5));
  const words = tokens.filter((token) => /^\p{L}{2}/u.test(token.text));
  const english = words.filter((token) => token.kinds || listed.has(token) || token.text.includes("'"));
  return words.length >= 5 && english.length * 3 < words.length;
}
