/** Each week's counts for the moderators. They name no reader and no comment. */

import { redis } from '@devvit/web/server';
import { after, DAY, key } from './keys.ts';

/** Forms that were explained; look-ups that had no answer; meanings that were reported. */
export const KINDS = ['asked', 'missing', 'wrong'] as const;
export type Kind = (typeof KINDS)[number];

const KEPT = 21 * DAY;
const MOST_MEMBERS = 5000;

/** Weeks begin on Monday, in UTC. Day 0 was a Thursday. */
export function thisWeek(): number {
  return Math.floor((Date.now() / DAY + 3) / 7);
}

export async function count(kind: Kind, members: readonly string[]): Promise<void> {
  const counts = key(kind, thisWeek());
  if (!members.length || (await redis.zCard(counts)) >= MOST_MEMBERS) return;
  await Promise.all([...new Set(members)].map((member) => redis.zIncrBy(counts, member, 1)));
  await redis.expire(counts, KEPT / 1000);
}

export async function top(kind: Kind, week: number, most: number): Promise<{ member: string; score: number }[]> {
  return redis.zRange(key(kind, week), 0, most - 1, { by: 'rank', reverse: true });
}

/** Runs `send` once for a week, however many jobs ask, and then drops its counts. A failure can be tried again. */
export async function report(week: number, send: () => Promise<void>): Promise<void> {
  const claim = key('reported', week);
  if (!(await redis.set(claim, '1', { nx: true, expiration: after(KEPT) }))) return;
  try {
    await send();
  } catch (error) {
    await redis.del(claim);
    throw error;
  }
  await redis.del(...KINDS.map((kind) => key(kind, week)));
}
