/** What readers chose, by account id. No event tells of a deleted account, so `sweep` looks for them. */

import { reddit, redis } from '@devvit/web/server';
import type { T2 } from '@devvit/web/shared';
import { key } from './keys.ts';

const LANGUAGES = key('languages');
const OPT_OUTS = key('opt-outs');
/** Every account in the two hashes, by when it was last seen to exist. */
const CHECKED = key('readers');
const CHECKS = 500;
const AT_ONCE = 10;
const SWEEP_MILLISECONDS = 15_000;

async function seen(id: string): Promise<void> {
  await redis.zAdd(CHECKED, { member: id, score: Date.now() });
}

/** "" for English alone. */
export async function language(id: string | undefined): Promise<string> {
  return (id && (await redis.hGet(LANGUAGES, id))) || '';
}

export async function setLanguage(id: string, code: string): Promise<void> {
  if (code) await seen(id);
  await (code ? redis.hSet(LANGUAGES, { [id]: code }) : redis.hDel(LANGUAGES, [id]));
}

async function choice(id: string): Promise<{ out: boolean; order: number }> {
  return JSON.parse((await redis.hGet(OPT_OUTS, id)) || '{"out": false, "order": 0}');
}

export async function hasOptedOut(id: string | undefined): Promise<boolean> {
  return id !== undefined && (await choice(id)).out;
}

/** Events come in any order, so the choice that was written last wins, not the one that arrives last. */
export async function setOptOut(id: string, out: boolean, written: Date): Promise<void> {
  if ((await choice(id)).order > written.getTime()) return;
  await seen(id);
  await redis.hSet(OPT_OUTS, { [id]: JSON.stringify({ out, order: written.getTime() }) });
}

/** Checks the accounts that have waited longest, for as long as a request may. */
export async function sweep(): Promise<void> {
  const deadline = Date.now() + SWEEP_MILLISECONDS;
  const ids = (await redis.zRange(CHECKED, 0, CHECKS - 1, { by: 'rank' })).map(({ member }) => member);
  while (ids.length && Date.now() < deadline) {
    // One that cannot be checked now keeps its place, and its choices.
    await Promise.allSettled(ids.splice(0, AT_ONCE).map(check));
  }
}

async function check(id: string): Promise<void> {
  if (await reddit.getUserById(id as T2)) return seen(id);
  await Promise.all([redis.hDel(LANGUAGES, [id]), redis.hDel(OPT_OUTS, [id])]);
  await redis.zRem(CHECKED, [id]);
}
