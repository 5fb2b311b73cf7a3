/** The moderators' forms. */

import { context, reddit } from '@devvit/web/server';
import type { FormField, UiResponse } from '@devvit/web/shared';
import { LONGEST_CSV, readCsv, writeCsv } from '../glossary/csv.ts';
import { anchored, type Entry, InputError, items, OWN, TAGS, toEntry } from '../glossary/entry.ts';
import type { Glossary } from '../glossary/glossary.ts';
import { lookUp, shippedSenses } from '../glossary/lookup.ts';
import { fold } from '../glossary/wording.ts';
import { chosen, selected, typed, type Values } from './forms.ts';
import * as store from './store/community.ts';

const MOST_ERRORS = 20;

interface Change {
  readonly form: string;
  readonly action: 'add' | 'correct' | 'remove' | 'mute' | 'unmute';
  readonly id?: string;
}

/** The menu hides these forms from others, but anyone can send a form's values. */
export async function isModerator(): Promise<boolean> {
  const username = context.userId && (await reddit.getCurrentUsername());
  if (!username) return false;
  const moderators = await reddit.getModerators({ subredditName: context.subredditName, username }).all();
  return moderators.some(({ id }) => id === context.userId);
}

const done = (text: string): UiResponse => ({ showToast: { text, appearance: 'success' } });

export class Moderation {
  /** The shipped glossary, with none of the subreddit's changes. */
  constructor(readonly shipped: Glossary) {}

  async start(): Promise<UiResponse> {
    const mutes = await store.mutes();
    const fields: FormField[] = [
      { type: 'string', name: 'form', label: 'Expression', placeholder: 'fob someone off', required: true },
    ];
    const description = mutes.length ? { description: `Muted: ${mutes.join('; ')}` } : {};
    return {
      showForm: {
        name: 'expression',
        form: { title: 'Add, correct or mute', ...description, fields, acceptLabel: 'Next' },
      },
    };
  }

  /** What can be done with an expression. `fault` is why the last try was refused, and `values` then has that try. */
  async choices(values: Values, fault = ''): Promise<UiResponse> {
    const { form } = this.#entry({ form: typed(values, 'form'), meaning: '-' });
    const [entries, community] = await Promise.all([store.entries(), store.community()]);
    const found = lookUp(this.shipped, form);
    const senses = found.fit === 'exact' ? found.senses : [];
    const forms = [
      ...new Set([
        ...senses.map((sense) => sense.form),
        ...entries.map((entry) => entry.form).filter((each) => fold(each) === fold(form)),
      ]),
    ];
    const changes: [string, Change][] = [
      ...senses.map((sense): [string, Change] => [
        `Correct "${sense.form}": ${community.corrected(sense).meaning}`,
        { form: sense.form, action: 'correct', id: sense.id },
      ]),
      [`Give "${form}" our own meaning, shown wherever those words are`, { form, action: 'add' }],
      ...entries
        .filter((entry) => forms.includes(entry.form))
        .map((entry): [string, Change] => [
          `Remove ours: ${entry.meaning}`,
          { form: entry.form, action: 'remove', id: entry.id },
        ]),
      ...(forms.length ? forms : [form]).map((each): [string, Change] =>
        community.isMuted(each)
          ? [`Unmute "${each}"`, { form: each, action: 'unmute' }]
          : [`Mute "${each}"`, { form: each, action: 'mute' }],
      ),
    ];
    const options = changes.map(([label, change]) => ({ label, value: JSON.stringify(change) }));
    const fields: FormField[] = [
      {
        type: 'select',
        name: 'change',
        label: 'What to do',
        required: true,
        options,
        defaultValue: fault ? selected(values, 'change') : [options[0]?.value ?? ''],
      },
      {
        type: 'string',
        name: 'meaning',
        label: 'Meaning',
        helpText: 'A few easy words. Only for adding or correcting.',
        defaultValue: typed(values, 'meaning'),
      },
      {
        ...{
          type: 'select',
          name: 'tags',
          label: 'If it may offend',
          multiSelect: true,
          defaultValue: selected(values, 'tags'),
        },
        ...{
          helpText: 'Leave this empty to keep the marks that it has.',
          options: [...TAGS, 'none'].map((tag) => ({ label: tag, value: tag })),
        },
      },
    ];
    return {
      showForm: {
        name: 'change',
        form: { title: form, ...(fault && { description: fault }), fields, acceptLabel: 'Save' },
      },
    };
  }

  async change(values: Values): Promise<UiResponse> {
    const { action, id = '', form: wording } = chosen<Change>(values, 'change') ?? {};
    const { form } = this.#entry({ form: String(wording ?? ''), meaning: '-' });
    if (action === 'mute' || action === 'unmute') {
      await store.setMuted(form, action === 'mute');
      return done(`"${form}" is ${action}d.`);
    }
    const stored = (await store.entries()).filter((entry) => fold(entry.form) === fold(form) && entry.id === id);
    if (action === 'remove') {
      await store.remove(stored);
      return done(`Removed ours for "${form}".`);
    }
    const senses = shippedSenses(this.shipped.table, form);
    const sense = action === 'correct' ? senses.find((each) => each.id === id) : undefined;
    if (!sense && action !== 'add') throw new InputError('Choose what to do.');
    const given = selected(values, 'tags');
    const tags = given.length
      ? given.filter((tag) => tag !== 'none').join('; ')
      : (stored[0]?.tags ?? sense?.tags.join('; ') ?? this.#knownTags(form));
    const known = sense ? { id, pos: sense.pos, plain: sense.plain } : { origin: OWN };
    try {
      await store.save([this.#entry({ ...known, ...stored[0], form, meaning: typed(values, 'meaning'), tags })]);
    } catch (error) {
      if (error instanceof InputError) return this.choices({ ...values, form }, error.message);
      throw error;
    }
    return done(`Saved "${form}".`);
  }

  pasting(csv = '', description = 'The first row names the columns. Only form and meaning are needed.'): UiResponse {
    const fields: FormField[] = [
      {
        type: 'paragraph',
        name: 'csv',
        label: 'CSV, or cells from a spreadsheet',
        placeholder: 'form,meaning',
        required: true,
        lineHeight: 12,
        defaultValue: csv,
      },
    ];
    return {
      showForm: { name: 'paste', form: { title: 'Paste a glossary', description, fields, acceptLabel: 'Add' } },
    };
  }

  /** Good rows are saved. If any is bad, the text comes back to be mended. */
  async paste(values: Values): Promise<UiResponse> {
    const csv = typeof values.csv === 'string' ? values.csv : '';
    try {
      const { entries, errors } = readCsv(csv, (row) => this.#entry(row));
      const stored = new Map((await store.entries()).map((entry) => [`${entry.id} ${entry.form}`, entry]));
      const changes = entries.flatMap((row) => {
        const senses = shippedSenses(this.shipped.table, row.form);
        const entry = anchored(row, senses);
        const [sense, old] = [senses.find(({ id }) => id === entry.id), stored.get(`${entry.id} ${entry.form}`)];
        // A row with no tags must not make a slur safe.
        const tags = entry.tags || (old?.tags ?? sense?.tags.join('; ') ?? this.#knownTags(entry.form));
        const same =
          sense?.meaning === entry.meaning && sense.plain === entry.plain && sense.tags.join() === items(tags).join();
        return same && !old ? [] : [{ ...entry, tags }];
      });
      await store.save(changes);
      const saved = new Set(changes.map((entry) => `${entry.id} ${entry.form}`)).size;
      const notes = [
        `Saved: ${saved}.`,
        changes.length > saved ? `Replaced by a later row of the same expression: ${changes.length - saved}.` : '',
        entries.length > changes.length ? `Known already: ${entries.length - changes.length}.` : '',
        errors.length ? `Not read: ${errors.length}. ${errors.slice(0, MOST_ERRORS).join('. ')}` : '',
      ]
        .filter(Boolean)
        .join(' ');
      return errors.length ? this.pasting(csv, notes) : done(notes);
    } catch (error) {
      if (error instanceof InputError) return this.pasting(csv.length > LONGEST_CSV ? '' : csv, error.message);
      throw error;
    }
  }

  async copy(): Promise<UiResponse> {
    const fields: FormField[] = [
      {
        type: 'paragraph',
        name: 'csv',
        label: 'Select it all, and copy it',
        lineHeight: 12,
        defaultValue: writeCsv(await store.entries()),
      },
    ];
    return { showForm: { name: 'close', form: { title: 'Our entries and corrections', fields, acceptLabel: 'Done' } } };
  }

  #entry(row: Partial<Entry>): Entry {
    return toEntry(row, (word) => Boolean(this.shipped.table.word(word).kinds));
  }

  /** Those of the form's usual sense. */
  #knownTags(form: string): string {
    return shippedSenses(this.shipped.table, form)[0]?.tags.join('; ') ?? '';
  }
}
