/** The endpoints that devvit.json names. */

import type {
  OnCommentCreateRequest,
  OnCommentDeleteRequest,
  OnCommentUpdateRequest,
  OnPostDeleteRequest,
  OnPostUpdateRequest,
  UiResponse,
} from '@devvit/web/shared';
import { Hono } from 'hono';
import { InputError } from '../glossary/entry.ts';
import type { Glossary } from '../glossary/glossary.ts';
import { Answers } from './answers.ts';
import { typed, type Values } from './forms.ts';
import { isModerator, Moderation } from './moderation.ts';
import { Replying } from './replying.ts';
import { community } from './store/community.ts';
import { sweep } from './store/readers.ts';
import { sendSummary } from './summary.ts';

type Handler<T> = (actor: T, values: Values) => UiResponse | Promise<UiResponse>;

export function createApp(shipped: Glossary): Hono {
  const app = new Hono();
  const glossary = async () => shipped.for(await community());
  const moderation = new Moderation(shipped);
  const replying = new Replying(glossary);

  const screen = (path: string, handle: (values: Values) => Promise<UiResponse>) =>
    app.post(`/internal/${path}`, async (request) => {
      try {
        return request.json(await handle((await request.req.json<Values | null>()) ?? {}));
      } catch (error) {
        if (error instanceof InputError) return request.json({ showToast: error.message });
        console.error(`${path} failed`, error);
        return request.json({ showToast: 'Something went wrong on my side. Please try again.' });
      }
    });
  const forReaders = (path: string, handle: Handler<Answers>) =>
    screen(path, async (values) => handle(await Answers.forReader(await glossary()), values));
  const forModerators = (path: string, handle: Handler<Moderation>) =>
    screen(path, async (values) =>
      (await isModerator()) ? handle(moderation, values) : { showToast: 'Only moderators can do that.' },
    );
  const on = <Event>(path: string, handle: (event: Event) => Promise<unknown> | undefined) =>
    app.post(`/internal/${path}`, async (request) => {
      await handle(await request.req.json<Event>());
      return request.json({});
    });

  forReaders('menu/explain', (answers, values) => answers.explain({ thing: typed(values, 'targetId') }));
  forReaders('menu/look-up', (answers) => answers.blank());
  forReaders('form/answer', (answers, values) => answers.next(values));
  forReaders('form/language', (answers, values) => answers.setLanguage(values));
  screen('form/close', async () => ({}));

  forModerators('menu/edit', (forms) => forms.start());
  forModerators('form/expression', (forms, values) => forms.choices(values));
  forModerators('form/change', (forms, values) => forms.change(values));
  forModerators('menu/paste', (forms) => forms.pasting());
  forModerators('form/paste', (forms, values) => forms.paste(values));
  forModerators('menu/copy', (forms) => forms.copy());

  on<OnCommentCreateRequest>('on/comment-create', (event) => replying.created(event));
  on<OnCommentUpdateRequest>(
    'on/comment-update',
    ({ comment }) => comment && replying.updated(comment.postId, comment.id),
  );
  on<OnCommentDeleteRequest>('on/comment-delete', ({ postId, commentId }) => replying.deleted(postId, commentId));
  on<OnPostUpdateRequest>('on/post-update', ({ post }) => post && replying.updated(post.id, post.id));
  on<OnPostDeleteRequest>('on/post-delete', ({ postId }) => replying.deleted(postId, postId));
  on('job/summary', sendSummary);
  on('job/sweep', sweep);
  return app;
}
