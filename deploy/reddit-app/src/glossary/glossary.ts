/** The shipped glossary as one subreddit has it, and what it finds in a text. */

import { Community } from './community.ts';
import type { Cues } from './cues.ts';
import { chance, looksForeign } from './judge.ts';
import { findCompounds, findMatches, type Match } from './matcher.ts';
import type { Sense } from './sense.ts';
import type { Table } from './table.ts';
import { read, type Token, tokenize } from './tokens.ts';

export const LONGEST_TEXT = 50_000;
/** The least score of a flag in a public reply. */
export const PUBLIC = 0.5;
/** The least score of a flag for a reader who asked in private. */
export const ASKED = 0.25;
/** A sense with less chance than this is not considered. */
const LIKELY_SENSE = 0.25;

export interface Flag {
  /** UTF-16 offsets in the Markdown. */
  readonly start: number;
  readonly end: number;
  /** The visible words, as they were written. */
  readonly words: string;
  readonly sense: Sense;
  /** The chance that these words are worth explaining, where an easy expression counts half. */
  readonly score: number;
  /** They may well have another sense. */
  readonly unsure: boolean;
}

export class Glossary {
  constructor(
    readonly table: Table,
    readonly cues: Cues,
    readonly community = new Community(),
  ) {}

  for(community: Community): Glossary {
    return new Glossary(this.table, this.cues, community);
  }

  /** Each paragraph's tokens, with every match in them. */
  matches(markdown: string): [Token[], Match[]][] {
    const { table, community } = this;
    const wordings = (word: string) => {
      const own = community.wordings(word);
      return own.length ? [...own, ...table.wordings(word)] : table.wordings(word);
    };
    return tokenize(markdown, table, community.inflections).map((tokens) => [
      tokens,
      [...findMatches(tokens, wordings), ...findCompounds(tokens, wordings, (text) => read(text, table).readings)],
    ]);
  }

  /** In the text's order, and never overlapping. */
  scan(markdown: string, least = PUBLIC): Flag[] {
    if (markdown.length > LONGEST_TEXT) throw new RangeError(`the text has over ${LONGEST_TEXT} characters`);
    return this.matches(markdown).flatMap(([tokens, matches]) => {
      const foreign = looksForeign(tokens, matches);
      const taken = new Set<number>();
      const flags: Flag[] = [];
      for (const { match, sense, score, chance } of this.#rivals(tokens, matches)) {
        const places = Array.from({ length: match.after - match.first }, (_, number) => match.first + number);
        if (places.some((place) => taken.has(place)) || (foreign && !sense.own && places.length === 1)) continue;
        // An easy or a muted expression still hides its parts.
        if (score >= least || match.wording.words.length > 1) for (const place of places) taken.add(place);
        if (score < least || this.community.isMuted(sense.form, match.wording.words.join(' '))) continue;
        const own = tokens.slice(match.start, match.after);
        const words = own.map((token, number) => (number && !token.glued ? ' ' : '') + token.cased).join('');
        flags.push({
          start: own[0]?.start ?? 0,
          end: own.at(-1)?.end ?? 0,
          words,
          sense: this.community.corrected(sense),
          score,
          unsure: chance < 0.7,
        });
      }
      return flags.sort((one, other) => one.start - other.start);
    });
  }

  /** The likeliest sense of each stretch of words, those with the best claim to their words first. */
  #rivals(tokens: readonly Token[], matches: readonly Match[]) {
    const stretches = new Map<string, Map<Sense, { match: Match; sense: Sense; chance: number }>>();
    for (const match of matches) {
      const key = `${match.first} ${match.after}`;
      const senses = stretches.get(key) ?? new Map();
      stretches.set(key, senses);
      for (const sense of match.wording.senses()) {
        const own = sense.own ? 1 : chance(sense, match, tokens, this.cues);
        if (own > (senses.get(sense)?.chance ?? 0)) senses.set(sense, { match, sense, chance: own });
      }
    }
    const rivals = [...stretches.values()].flatMap((senses) => {
      const likely = [...senses.values()]
        .filter((each) => each.chance >= LIKELY_SENSE)
        .sort((one, other) => other.chance - one.chance);
      const [best] = likely;
      if (!best) return [];
      // Words with two hard senses are hard, whichever is meant.
      const any = likely.reduce((sum, each) => sum + each.chance, 0);
      const value = likely.reduce((sum, { sense, chance }) => sum + (chance * sense.worth * (1 + sense.hard)) / 2, 0);
      const score = best.sense.own ? 1 : value / Math.max(any, 1);
      const claim = (best.sense.own ? 100 : 0) + (any >= 0.5 ? best.match.wording.words.length : 0) + score;
      return [{ ...best, score, claim }];
    });
    return rivals.sort((one, other) => other.claim - one.claim);
  }
}
