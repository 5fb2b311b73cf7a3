/** The app's public replies, as ids alone. Whatever names a comment or a post is erased with it. */

import { randomUUID } from 'node:crypto';
import { redis } from '@devvit/web/server';
import { after, DAY, HOUR, key } from './keys.ts';

/** An older summons gets no answer, so it need be remembered only a little longer than this. */
export const LATEST_ANSWER = HOUR;
/** Reddit has refused a reply that has not appeared after this long. */
const DOUBT = HOUR / 6;
const TODAY = key('answered');

export interface Reply {
  /** The id of the comment or post that is explained, or else the form that is defined. One reply each, in a thread. */
  readonly question: string;
  readonly summons: string;
  /** The ids of the senses that it gives. */
  readonly senses: readonly string[];
  readonly at: number;
  /** None while it is being sent, and "" once it has been taken down. */
  readonly id?: string;
}

export interface Caps {
  readonly thread: number;
  readonly day: number;
}

const thread = (post: string) => key('replies', post);
const summoned = (comment: string) => key('summons', comment);

export async function inThread(post: string): Promise<Reply[]> {
  return Object.values(await redis.hGetAll(thread(post))).map((row) => JSON.parse(row) as Reply);
}

/** True for one caller only, and only within the caps. Each count follows its claim, so a race cannot pass a cap. */
export async function claim(post: string, reply: Reply, caps: Caps): Promise<boolean> {
  if (!(await redis.set(summoned(reply.summons), '1', { nx: true, expiration: after(2 * LATEST_ANSWER) })))
    return false;
  for (const old of await inThread(post)) {
    if (old.id === undefined && old.at < Date.now() - DOUBT) await erase(post, old);
  }
  if (!(await redis.hSetNX(thread(post), reply.question, JSON.stringify(reply)))) return false;
  const member = randomUUID();
  await redis.zRemRangeByScore(TODAY, 0, Date.now() - DAY);
  await redis.zAdd(TODAY, { member, score: Date.now() });
  if ((await redis.hLen(thread(post))) <= caps.thread && (await redis.zCard(TODAY)) <= caps.day) return true;
  await Promise.all([erase(post, reply), redis.zRem(TODAY, [member])]);
  return false;
}

export async function record(post: string, reply: Reply): Promise<void> {
  await redis.hSet(thread(post), { [reply.question]: JSON.stringify(reply) });
}

export async function erase(post: string, reply: Reply): Promise<void> {
  await redis.hDel(thread(post), [reply.question]);
}

export async function forgetSummons(comment: string): Promise<void> {
  await redis.del(summoned(comment));
}
