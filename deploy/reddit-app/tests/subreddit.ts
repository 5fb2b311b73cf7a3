/** A subreddit on Reddit's test harness. The harness has no comments, moderators or modmail, so those are faked. */

import { readFileSync } from 'node:fs';
import { assertUiResponse, formKeyMap } from '@devvit/build-pack/esbuild/templatizer/blocks.template.js';
import { parseAppConfig } from '@devvit/shared-types/schemas/config-file.v1.js';
import { createDevvitTest, type DevvitFixtures } from '@devvit/test/server/vitest';
import { context, reddit, redis } from '@devvit/web/server';
import type { FormField, UiResponse } from '@devvit/web/shared';
import { vi } from 'vitest';
import { shipped } from '../scripts/shipped.ts';
import { createApp } from '../src/server/app.ts';

export const config = parseAppConfig(readFileSync('devvit.json', 'utf8'), false);
export const app = createApp(shipped);
export const POST = 't3_post';
Object.assign(formKeyMap, config.forms);

const harness = createDevvitTest();

export function test(name: string, body: (subreddit: Subreddit) => Promise<void>): void {
  harness(name, (fixtures) => body(new Subreddit(fixtures)).finally(() => vi.useRealTimers()));
}

export function wait(hours: number): void {
  vi.setSystemTime(Date.now() + hours * 3_600_000);
}

export interface Comment {
  id: string;
  body: string;
  parentId: string;
  postId: string;
  authorName: string;
  authorId: string;
  subredditId: string;
  createdAt: Date;
  removed: boolean;
  locked: boolean;
  delete(): Promise<void>;
}

/** What a menu item or a form answered, as a reader sees it. */
export class Screen {
  constructor(
    readonly subreddit: Subreddit,
    readonly response: UiResponse,
  ) {}

  get toast(): string | undefined {
    const toast = this.response.showToast;
    return typeof toast === 'string' ? toast : toast?.text;
  }

  get description(): string {
    return this.response.showForm?.form.description ?? '';
  }

  get fields(): FormField[] {
    return this.response.showForm?.form.fields ?? [];
  }

  get lines(): string[] {
    return this.fields.flatMap((field) =>
      field.type === 'paragraph' ? [`${field.label}: ${field.defaultValue}`] : [],
    );
  }

  /** Sends the fields' defaults, with these values, and with the choice whose label has these words. */
  submit(values: object = {}, choice?: string): Promise<Screen> {
    const all: Record<string, unknown> = {};
    let found = choice === undefined;
    for (const field of this.fields) {
      if ('defaultValue' in field) all[field.name] = field.defaultValue;
      const option =
        !found && field.type === 'select' && field.options.find(({ label }) => label.includes(choice ?? ''));
      if (option && 'name' in field) [all[field.name], found] = [[option.value], true];
    }
    if (!found) throw new Error(`no choice "${choice}" in ${JSON.stringify(this.response)}`);
    return this.subreddit.screen(config.forms?.[this.response.showForm?.name ?? ''], { ...all, ...values });
  }
}

export class Subreddit {
  readonly comments = new Map<string, Comment>();
  readonly modmail: string[] = [];
  readonly deletedAccounts = new Set<string>();
  readonly #keys = new Set<string>();
  isModerator = false;

  constructor(readonly fixtures: DevvitFixtures) {
    const listing = (items: unknown[]) => ({ all: async () => items }) as never;
    this.post({ title: 'A thread' });
    vi.spyOn(reddit, 'getCommentById').mockImplementation(async (id) => {
      if (!this.comments.has(id)) throw new Error('not found');
      return { ...this.comments.get(id) } as never;
    });
    vi.spyOn(reddit, 'submitComment').mockImplementation(async (options) => this.reply(options) as never);
    vi.spyOn(reddit, 'getModerators').mockImplementation(() =>
      listing(this.isModerator ? [{ id: context.userId }] : []),
    );
    vi.spyOn(reddit, 'getUserById').mockImplementation(async (id) =>
      this.deletedAccounts.has(id) ? undefined : ({ id } as never),
    );
    vi.spyOn(reddit, 'getCommentsAndPostsByUser').mockImplementation(({ username }) =>
      listing([...this.comments.values()].filter(({ authorName }) => authorName === username)),
    );
    vi.spyOn(reddit.modMail, 'createModNotification').mockImplementation(async ({ bodyMarkdown }) =>
      String(this.modmail.push(bodyMarkdown)),
    );
    // Reddit's Redis cannot list its keys.
    for (const method of ['set', 'hSet', 'hSetNX', 'zAdd', 'zIncrBy'] as const) {
      const real = redis[method].bind(redis) as (...values: unknown[]) => never;
      vi.spyOn(redis, method).mockImplementation(((key: string, ...rest: unknown[]) => {
        this.#keys.add(key);
        return real(key, ...rest);
      }) as never);
    }
  }

  settings(values: Record<string, unknown>): void {
    this.fixtures.mocks.settings.update(values);
  }

  post(fields: object): void {
    const mine = {
      id: POST,
      title: '',
      subredditId: context.subredditId,
      author: 'poster',
      authorFullname: 't2_poster',
    } as const;
    this.fixtures.mocks.reddit.linksAndComments.addPost({ ...mine, ...fields });
  }

  comment(body: string, fields: Partial<Comment> = {}): Comment {
    const authorName = fields.authorName ?? 'alice';
    const comment: Comment = {
      ...{
        id: `t1_c${this.comments.size}x`,
        body,
        parentId: POST,
        postId: POST,
        authorName,
        authorId: `t2_${Buffer.from(authorName).toString('hex')}`,
      },
      ...{ subredditId: context.subredditId, createdAt: new Date(), removed: false, locked: false, ...fields },
      delete: async () => void Object.assign(comment, { body: '[deleted]', authorName: '[deleted]' }),
    };
    this.comments.set(comment.id, comment);
    return comment;
  }

  reply(options: { id: string }): Comment {
    const { postId } = this.comments.get(options.id) ?? { postId: POST };
    return this.comment('text' in options ? String(options.text) : '', {
      parentId: options.id,
      postId,
      authorName: context.appSlug,
    });
  }

  /** The app's comments that still stand. */
  get replies(): Comment[] {
    return [...this.comments.values()].filter(({ authorName }) => authorName === context.appSlug);
  }

  /** The event as it is now, to be sent at any time. It resolves to the status. */
  event(name: 'onCommentCreate' | 'onCommentUpdate' | 'onCommentDelete', comment: Comment): () => Promise<number> {
    const { id, postId, parentId, body, authorId, authorName } = comment;
    const author = { id: authorId, name: authorName, accountType: 1 };
    const event =
      name === 'onCommentDelete'
        ? { commentId: id, postId, parentId }
        : { comment: { id, postId, parentId, body }, author };
    return async () => (await this.send(config.triggers?.[name], event)).status;
  }

  async write(body: string, fields: Partial<Comment> = {}): Promise<Comment> {
    const comment = this.comment(body, { authorName: 'bob', ...fields });
    const status = await this.event('onCommentCreate', comment)();
    if (status !== 200) throw new Error(`the event got ${status}`);
    return comment;
  }

  menu(label: string, targetId = POST): Promise<Screen> {
    return this.screen(config.menu?.items.find((item) => item.label.includes(label))?.endpoint, { targetId });
  }

  explain(text: string): Promise<Screen> {
    return this.menu('Explain', this.comment(text).id);
  }

  async lookUp(query: string): Promise<Screen> {
    return (await this.menu('Look up')).submit({ query });
  }

  async job(name: string): Promise<number> {
    return (await this.send(config.scheduler?.tasks[name]?.endpoint, { name })).status;
  }

  async send(path: string | undefined, body: unknown): Promise<Response> {
    return app.request(path ?? '/', { method: 'POST', body: JSON.stringify(body) });
  }

  /** Each response passes the check that Reddit's runtime makes. */
  async screen(path: string | undefined, body: unknown): Promise<Screen> {
    const response = (await (await this.send(path, body)).json()) as UiResponse;
    assertUiResponse(path, response);
    return new Screen(this, response);
  }

  /** Every key and value in Redis. */
  async stored(): Promise<string> {
    const rows = [];
    for (const key of this.#keys) {
      const type = await redis.type(key);
      if (type === 'string') rows.push(key, await redis.get(key));
      if (type === 'hash') rows.push(...Object.entries(await redis.hGetAll(key)).map((row) => [key, row]));
      if (type === 'zset') rows.push(...(await redis.zRange(key, 0, -1, { by: 'rank' })).map((row) => [key, row]));
    }
    return JSON.stringify(rows);
  }
}
