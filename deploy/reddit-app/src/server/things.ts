/** Comments and posts, as they stand on Reddit now. */

import { context, reddit } from '@devvit/web/server';
import { isT1, isT3 } from '@devvit/web/shared';

export interface Thing {
  readonly id: string;
  readonly text: string;
  readonly authorId: string | undefined;
  readonly authorName: string;
  readonly createdAt: Date;
  /** It takes no replies. */
  readonly closed: boolean;
}

const BOT_NAME = /^(?:AutoModerator|.*(?:[_-]bot|Bot|BOT)\d*|.*-ModTeam)$/;
const BOT_FOOTER = /\bI(?:['’]m|\W{1,3}am)\W{1,3}a\W{1,3}bot\b/i;
const GONE = /^\[(?:deleted|removed|\s*removed by \w+\s*)\]$/i;

/** Undefined if it is deleted, removed or in another subreddit. The app is a moderator, and can still read those. */
export async function visible(id: string): Promise<Thing | undefined> {
  const found = await (isT1(id) ? reddit.getCommentById(id) : isT3(id) ? reddit.getPostById(id) : undefined)?.catch(
    orMissing,
  );
  if (!found || found.subredditId !== context.subredditId || found.removed || found.spam || GONE.test(found.body ?? ''))
    return undefined;
  const post = 'title' in found ? found : undefined;
  if (post?.removedByCategory) return undefined;
  const { authorId, authorName, createdAt } = found;
  const text = post ? `${post.title}\n\n${post.body ?? ''}` : (found.body ?? '');
  return { id, text, authorId, authorName, createdAt, closed: found.locked || Boolean(post?.archived) };
}

export function orMissing(error: unknown): undefined {
  if (error instanceof Error && /not found|^no post /i.test(error.message)) return undefined;
  throw error;
}

export function isApp(name: string | undefined): boolean {
  return name?.toLowerCase() === context.appSlug.toLowerCase();
}

export function isBot({ authorName, text }: Thing): boolean {
  return isApp(authorName) || BOT_NAME.test(authorName) || BOT_FOOTER.test(text.slice(-400));
}
