/** The private answers. A form keeps no state, so each choice in it says all that the next form needs. */

import { context } from '@devvit/web/server';
import type { FormField, UiResponse } from '@devvit/web/shared';
import { looksRude } from '../glossary/entry.ts';
import { ASKED, type Glossary, LONGEST_TEXT } from '../glossary/glossary.ts';
import { LONGEST_QUERY, lookUp, subjectOf } from '../glossary/lookup.ts';
import type { Sense } from '../glossary/sense.ts';
import { fold } from '../glossary/wording.ts';
import { chosen, typed, type Values } from './forms.ts';
import { count } from './store/counts.ts';
import * as readers from './store/readers.ts';
import { visible } from './things.ts';
import { CLOSEST, NO_ENTRY, NOTHING_HARD, Wording } from './wording.ts';

const PAGE = 6;
const LOOK_UP = 'Look up an expression';

/** A view with no page is a new request, which the moderators' summary counts. */
interface View {
  readonly thing?: string;
  readonly query?: string;
  readonly page?: number;
  /** The reader has been warned, and asked to see what may offend. */
  readonly offensive?: boolean;
}
type Next = View & { readonly wrong?: string; readonly go?: 'language' | 'modmail' };

interface Gloss {
  readonly words: string;
  readonly sense: Sense;
  readonly unsure: boolean;
}

export class Answers {
  private constructor(readonly words: Wording) {}

  static async forReader(glossary: Glossary): Promise<Answers> {
    return new Answers(new Wording(glossary, await readers.language(context.userId)));
  }

  async explain(view: View & { thing: string }): Promise<UiResponse> {
    const thing = await visible(view.thing);
    if (!thing) return { showToast: this.words.say('That message has no text.') };
    const flags = this.words.glossary
      .scan(thing.text.slice(0, LONGEST_TEXT), ASKED)
      .sort((one, other) => other.score - one.score);
    const glosses = flags.filter((flag, place) => flags.findIndex(({ sense }) => sense.id === flag.sense.id) === place);
    if (view.page === undefined)
      await count(
        'asked',
        glosses.slice(0, PAGE).map(({ sense }) => sense.form),
      );
    return this.#answer(view, 'Explain', glosses.length ? '' : NOTHING_HARD, glosses);
  }

  async define(view: View & { query: string }): Promise<UiResponse> {
    if (view.query.length > LONGEST_QUERY)
      return { showToast: this.words.say('Give me a word, a phrase or a sentence.') };
    const { glossary } = this.words;
    const { senses, fit } = lookUp(glossary, view.query);
    const subject = subjectOf(view.query);
    const missing = fit === 'guess' && isPlausible(subject) && !glossary.community.isMuted(subject);
    if (view.page === undefined) {
      await (missing
        ? count('missing', [subject])
        : count('asked', fit === 'guess' ? [] : senses.slice(0, 1).map(({ form }) => form)));
    }
    const heading = senses.length ? (fit === 'exact' ? '' : CLOSEST) : NO_ENTRY;
    return this.#answer(
      view,
      LOOK_UP,
      heading,
      senses.map((sense) => ({ words: sense.form, sense, unsure: false })),
    );
  }

  blank(): UiResponse {
    return this.#answer({}, LOOK_UP, '', []);
  }

  /** A typed expression comes before a choice. With neither, the form closes. */
  async next(values: Values): Promise<UiResponse> {
    const query = typed(values, 'query');
    if (query) return this.define({ query });
    const next = chosen<Next>(values, 'next');
    const view = { page: Math.max(Math.trunc(Number(next?.page)) || 0, 0), offensive: next?.offensive === true };
    if (typeof next?.thing === 'string') return this.explain({ ...view, thing: next.thing });
    if (typeof next?.query === 'string') return this.define({ ...view, query: next.query });
    if (typeof next?.wrong === 'string') return this.#report(next.wrong);
    if (next?.go === 'language') return this.#languages();
    return next?.go === 'modmail'
      ? { navigateTo: `https://www.reddit.com/message/compose?to=r/${context.subredditName}` }
      : {};
  }

  async setLanguage(values: Values): Promise<UiResponse> {
    const choice = chosen<{ code: string }>(values, 'language')?.code ?? '';
    const code = this.words.glossary.table.languages().has(choice) ? choice : '';
    if (!context.userId) return { showToast: 'Log in to choose a language.' };
    await readers.setLanguage(context.userId, code);
    return { showToast: { text: new Wording(this.words.glossary, code).say('Saved.'), appearance: 'success' } };
  }

  async #report(id: string): Promise<UiResponse> {
    const { table, community } = this.words.glossary;
    const sense = community.senses.find((own) => own.id === id) ?? table.byId(id);
    if (!sense) return { showToast: this.words.say(NO_ENTRY) };
    await count('wrong', [`${sense.form}: ${community.corrected(sense).meaning}`]);
    return {
      showToast: {
        text: this.words.say('Thank you. The moderators will see this, without your name.'),
        appearance: 'success',
      },
    };
  }

  #languages(): UiResponse {
    const value = (code: string) => JSON.stringify({ code });
    const options = [['', 'English'] as const, ...this.words.glossary.table.languages()].map(([code, label]) => ({
      label,
      value: value(code),
    }));
    const label = this.words.say('Language');
    const fields: FormField[] = [
      { type: 'select', name: 'language', label, options, defaultValue: [value(this.words.language)] },
    ];
    return { showForm: { name: 'language', form: { title: label, fields, ...this.#buttons() } } };
  }

  #answer(view: View, title: string, heading: string, all: readonly Gloss[]): UiResponse {
    const say = this.words.say.bind(this.words);
    const { page = 0, offensive = false } = view;
    const withheld = offensive ? 0 : all.filter(({ sense }) => sense.rude).length;
    const glosses = all.filter(({ sense }) => offensive || !sense.rude);
    const shown = glosses.slice(page * PAGE, (page + 1) * PAGE);
    const choices: [string, Next][] = [];
    if (glosses.length > (page + 1) * PAGE) choices.push([say('Next page'), { ...view, page: page + 1 }]);
    if (withheld) choices.push([say('Also show what may offend'), { ...view, page: 0, offensive: true }]);
    for (const { sense } of shown) {
      const twins = shown.filter((other) => other.sense.form === sense.form).length > 1;
      choices.push([
        say('Wrong: {expression}', { expression: twins ? sense.meaning : sense.form }),
        { wrong: sense.id },
      ]);
    }
    choices.push(
      [`🌐 ${say('Language')}`, { go: 'language' }],
      [say('Report a problem to the moderators'), { go: 'modmail' }],
    );
    const options = choices.map(([label, next]) => ({ label, value: JSON.stringify(next) }));
    // The first choice is made already if it leads to more of this answer, though never past a warning.
    const more = glosses.length > (page + 1) * PAGE ? { defaultValue: [options[0]?.value ?? ''] } : {};
    const fields: FormField[] = [
      ...shown.map((gloss, number) => this.#field(gloss, number)),
      { type: 'string', name: 'query', label: say(LOOK_UP) },
      { type: 'select', name: 'next', label: say('More'), options, ...more },
    ];
    const warning = withheld ? say('Hidden because they may offend: {count}', { count: withheld }) : '';
    const description = [heading && say(heading), warning].filter(Boolean).join(' ');
    return {
      showForm: {
        name: 'answer',
        form: { title: say(title), ...(description && { description }), fields, ...this.#buttons() },
      },
    };
  }

  #field({ words, sense, unsure }: Gloss, number: number): FormField {
    const example = sense.example && this.words.say('Example: {example}', { example: sense.example });
    const text = [this.words.meaning(sense, unsure), example].filter(Boolean).join('\n');
    const label = fold(words) === fold(sense.form) ? words : `${words} (${sense.form})`;
    return {
      type: 'paragraph',
      name: `meaning${number}`,
      label,
      defaultValue: text,
      disabled: true,
      lineHeight: Math.ceil(text.length / 40) + 1,
    };
  }

  #buttons() {
    return { acceptLabel: this.words.say('Continue'), cancelLabel: this.words.say('Close') };
  }
}

/** Only what could be an expression is kept for the moderators: no sentence, link, name, abuse or random keys. */
function isPlausible(text: string): boolean {
  const statement = /\b(?:is|are|am|was|were)\b|'re\b|'m\b|^(?:i|you|u|your|ur|he|she|they|we|this)\b/;
  const abuse = /\b(?:stupid|idiot|moron|loser|scum|hate|sucks?|nazi|kill|die)\b/;
  const keys = /asdf|qwer|zxcv|hjkl|[^aeiouy '-]{6}|(.)\1\1/;
  const refused = [statement, abuse, keys].some((pattern) => pattern.test(text)) || looksRude({ form: text });
  return text.length <= 40 && /^[a-z][a-z']+(?:[ -][a-z']+){0,4}$/.test(text) && !refused;
}
