/** A sense in words, in the reader's language. Nothing here is escaped. */

import messages from '../../data/messages.json' with { type: 'json' };
import type { Glossary } from '../glossary/glossary.ts';
import type { Sense } from '../glossary/sense.ts';

export const NOTHING_HARD = 'I found no hard expressions in it.';
export const NO_ENTRY = 'I have no entry for that expression.';
export const CLOSEST = 'The closest that I know:';
const REGIONS = new Map(
  Object.entries({
    uk: 'British',
    ie: 'Irish',
    au: 'Australian',
    nz: 'New Zealand',
    us: 'American',
    ca: 'Canadian',
    in: 'Indian',
    net: 'online',
  }),
);
const TAGS = new Map(Object.entries({ insult: 'insulting', vulgar: 'vulgar', sexual: 'sexual' }));
/** Only the forms' own labels. Every other sentence is the bot's, and comes with the table. */
const LABELS: Record<string, Record<string, string> | undefined> = messages;

export class Wording {
  constructor(
    readonly glossary: Glossary,
    readonly language = '',
  ) {}

  say(english: string, values: Record<string, string | number> = {}): string {
    const sentence = LABELS[english]?.[this.language] ?? this.glossary.table.message(english, this.language);
    return sentence.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
  }

  /** With its translation, where it is used, and whether it is safe to use. */
  meaning(sense: Sense, unsure = false): string {
    const { table, community } = this.glossary;
    const translation = community.isReworded(sense, table) ? undefined : table.translation(sense.id, this.language);
    const regions = sense.regions.map((region) => this.say(REGIONS.get(region) ?? region));
    const notes = [regions, this.#use(sense).map((note) => this.say(note))]
      .filter((part) => part.length)
      .map((part) => part.join(', '));
    const meaning =
      [sense.meaning, translation].filter(Boolean).join(' · ') + (notes.length ? ` (${notes.join('; ')})` : '');
    return unsure ? this.say('may mean: {meaning}', { meaning }) : meaning;
  }

  #use(sense: Sense): string[] {
    if (sense.tags.includes('slur')) return ['very offensive: do not use'];
    if (sense.rude) return [...sense.tags.map((tag) => TAGS.get(tag) ?? tag), 'may offend'];
    // Nobody has vouched for a subreddit's own entry.
    return sense.own ? [] : ['safe to use'];
  }
}
