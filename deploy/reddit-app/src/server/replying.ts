/**
 * Public replies to !explain. Events repeat and come in any order, so an event is only a reason to look: what is said
 * or taken down follows from what Reddit shows now.
 */

import { reddit, settings } from '@devvit/web/server';
import { isT1, isT3, type OnCommentCreateRequest, type T1 } from '@devvit/web/shared';
import { type Glossary, LONGEST_TEXT } from '../glossary/glossary.ts';
import { lookUp } from '../glossary/lookup.ts';
import type { Sense } from '../glossary/sense.ts';
import { escaped } from './markdown.ts';
import { count } from './store/counts.ts';
import * as readers from './store/readers.ts';
import * as replies from './store/replies.ts';
import { askOf, KEYWORD } from './summons.ts';
import { isApp, isBot, orMissing, type Thing, visible } from './things.ts';
import { CLOSEST, NO_ENTRY, NOTHING_HARD, Wording } from './wording.ts';

const MOST_LINES = 8;
const MOST_SENSES = 4;
const LONGEST_BODY = 9000;
const APP_ACCOUNT = [3, 'ACCOUNT_TYPE_APP'] as unknown[];
const FOOTER = `I am a bot, and can be wrong. **Explain**, in any comment's menu, answers in private. Write \`${KEYWORD} optout\` and I will leave your comments alone.`;

interface Answer {
  readonly question: string;
  readonly heading: string;
  readonly lines: readonly { readonly sense: Sense; readonly unsure: boolean }[];
}

export class Replying {
  /** `glossary` reads the subreddit's own, which most events never need. */
  constructor(readonly glossary: () => Promise<Glossary>) {}

  async created({ comment, author }: OnCommentCreateRequest): Promise<void> {
    if (!comment) return;
    if (isApp(author?.name)) return this.#found(comment.postId, comment.parentId, comment.id);
    const ask = askOf(comment.body);
    if (!ask || APP_ACCOUNT.includes(author?.accountType)) return;
    if ('optOut' in ask) return author && this.#optOut(author, comment.id, ask.optOut);
    if ((await settings.get('publicReplies')) !== true) return;
    const [summons, post] = await Promise.all([visible(comment.id), visible(comment.postId)]);
    if (!summons || !post || summons.closed || post.closed || isBot(summons)) return;
    if (summons.createdAt.getTime() < Date.now() - replies.LATEST_ANSWER || !askOf(summons.text)) return;
    const glossary = await this.glossary();
    const answer = ask.query ? defined(glossary, ask.query) : await explained(glossary, comment.parentId);
    if (!answer) return;
    const reply = {
      question: answer.question,
      summons: summons.id,
      senses: answer.lines.map(({ sense }) => sense.id),
      at: Date.now(),
    };
    const caps = { thread: await cap('threadCap', 5), day: await cap('dailyCap', 100) };
    if (!(await replies.claim(post.id, reply, caps))) return;
    // It is sent once. If Reddit's answer is lost, the reply's own event brings its id.
    const { id } = await reddit.submitComment({ id: summons.id as T1, text: render(glossary, answer), runAs: 'APP' });
    await replies.record(post.id, { ...reply, id });
    await this.#review(post.id, { ...reply, id });
    await count(
      'asked',
      answer.lines.map(({ sense }) => sense.form),
    );
  }

  /** A comment or a post was edited. */
  async updated(post: string, id: string): Promise<void> {
    for (const reply of await replies.inThread(post)) {
      if (reply.question === id || reply.summons === id) await this.#review(post, reply);
    }
  }

  /** A comment or a post was deleted or removed. */
  async deleted(post: string, id: string): Promise<void> {
    for (const reply of await replies.inThread(post)) {
      if (id === post || reply.question === id || reply.summons === id) await takeDown(post, reply);
      else if (reply.id === id) {
        // A reply that a moderator removed is not given again. Nor may it be approved once its id is forgotten.
        await deleteComment(id);
        await replies.record(post, { ...reply, id: '' });
      }
      if (id === post) await replies.forgetSummons(reply.summons);
    }
    await replies.forgetSummons(id);
  }

  async #found(post: string, summons: string, id: string): Promise<void> {
    const reply = (await replies.inThread(post)).find((each) => each.summons === summons);
    if (reply && reply.id !== undefined) return;
    // With no record, its comment went while it was being sent.
    if (!reply) return deleteComment(id);
    await replies.record(post, { ...reply, id });
    await this.#review(post, { ...reply, id });
  }

  /** Takes a reply down unless it still answers something. */
  async #review(post: string, reply: replies.Reply): Promise<void> {
    const [summons, thread] = await Promise.all([visible(reply.summons), visible(post)]);
    let stands = Boolean(thread && summons && askOf(summons.text));
    if (stands && (isT1(reply.question) || isT3(reply.question))) {
      const target = await explainable(reply.question);
      const present = new Set(
        target && (await this.glossary()).scan(target.text.slice(0, LONGEST_TEXT)).map(({ sense }) => sense.id),
      );
      stands = Boolean(target) && reply.senses.every((id) => present.has(id));
    }
    if (!stands) await takeDown(post, reply);
  }

  /** It works whatever the settings, gets no reply, and takes down replies about the writer's latest comments. */
  async #optOut(author: { id: string; name: string }, comment: string, out: boolean): Promise<void> {
    const written = (await reddit.getCommentById(comment as T1).catch(orMissing))?.createdAt;
    await readers.setOptOut(author.id, out, written ?? new Date());
    if (!(await readers.hasOptedOut(author.id))) return;
    const things = await reddit.getCommentsAndPostsByUser({ username: author.name, sort: 'new', limit: 100 }).all();
    await Promise.all(things.map((thing) => this.updated('postId' in thing ? thing.postId : thing.id, thing.id)));
  }
}

async function cap(name: string, usual: number): Promise<number> {
  const value = await settings.get(name);
  return typeof value === 'number' ? value : usual;
}

async function explainable(id: string): Promise<Thing | undefined> {
  const thing = await visible(id);
  return thing && !isBot(thing) && !(await readers.hasOptedOut(thing.authorId)) ? thing : undefined;
}

const isSlur = (sense: Sense) => sense.tags.includes('slur');

async function explained(glossary: Glossary, id: string): Promise<Answer | undefined> {
  const thing = await explainable(id);
  if (!thing) return undefined;
  const flags = glossary
    .scan(thing.text.slice(0, LONGEST_TEXT))
    .filter(({ sense }) => !isSlur(sense))
    .sort((one, other) => other.score - one.score);
  const lines = flags
    .filter((flag, place) => flags.findIndex(({ sense }) => sense.id === flag.sense.id) === place)
    .slice(0, MOST_LINES);
  return { question: id, heading: lines.length ? 'Expressions used here, in plain words:' : NOTHING_HARD, lines };
}

/** What was typed is a comment's text, so it is neither repeated nor kept. */
function defined(glossary: Glossary, query: string): Answer {
  const { senses, fit } = lookUp(glossary, query);
  const lines = (fit === 'guess' ? [] : senses)
    .filter((sense) => !isSlur(sense))
    .slice(0, MOST_SENSES)
    .map((sense) => ({ sense, unsure: false }));
  return {
    question: `form:${lines[0]?.sense.form ?? ''}`,
    heading: !lines.length ? NO_ENTRY : fit === 'exact' ? '' : CLOSEST,
    lines,
  };
}

/** What may offend stands behind a warning and a spoiler. */
function render(glossary: Glossary, { heading, lines }: Answer): string {
  const words = new Wording(glossary);
  const rows = lines.map(({ sense, unsure }) => {
    const row = `**${escaped(sense.form)}**: ${escaped(words.meaning(sense, unsure))}`;
    return sense.rude ? `- May offend: >!${row}!<` : `- ${row}`;
  });
  while (rows.join('\n').length > LONGEST_BODY) rows.pop();
  return [heading, rows.join('\n'), `---\n${FOOTER}`].filter(Boolean).join('\n\n');
}

async function deleteComment(id: string): Promise<void> {
  const comment = await reddit.getCommentById(id as T1).catch(orMissing);
  if (isApp(comment?.authorName)) await comment?.delete();
}

/** The record goes last, so that a repeat of the event can finish the work. */
async function takeDown(post: string, reply: replies.Reply): Promise<void> {
  if (reply.id) await deleteComment(reply.id);
  await replies.erase(post, reply);
}
