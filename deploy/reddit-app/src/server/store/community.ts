/** The moderators' entries, corrections and mutes. */

import { redis } from '@devvit/web/server';
import { Community } from '../../glossary/community.ts';
import { type Entry, InputError } from '../../glossary/entry.ts';
import { fold, solid } from '../../glossary/wording.ts';
import { key } from './keys.ts';

/** Every answer reads them all, and they must fit in one form to be copied out. */
export const MOST_ENTRIES = 2000;
const MOST_CHARACTERS = 900_000;
const ENTRIES = key('entries');
const MUTES = key('mutes');

const field = (entry: Entry) => entry.id || `own:${fold(entry.form)}`;

export async function entries(): Promise<Entry[]> {
  const rows = Object.values(await redis.hGetAll(ENTRIES)).map((row) => JSON.parse(row) as Entry);
  return rows.sort((one, other) => one.form.localeCompare(other.form, 'en'));
}

/** All or none. An entry replaces the one of its form, and a correction the one of its sense. */
export async function save(added: readonly Entry[]): Promise<void> {
  const rows = Object.fromEntries(added.map((entry) => [field(entry), JSON.stringify(entry)]));
  const all = Object.values({ ...(await redis.hGetAll(ENTRIES)), ...rows });
  if (all.length > MOST_ENTRIES || all.join('').length > MOST_CHARACTERS) {
    throw new InputError(
      `Nothing was saved: a glossary holds up to ${MOST_ENTRIES} entries, and fewer if they are very long.`,
    );
  }
  if (added.length) await redis.hSet(ENTRIES, rows);
}

export async function remove(removed: readonly Entry[]): Promise<void> {
  if (removed.length) await redis.hDel(ENTRIES, removed.map(field));
}

export async function mutes(): Promise<string[]> {
  return Object.values(await redis.hGetAll(MUTES)).sort();
}

export async function setMuted(form: string, muted: boolean): Promise<void> {
  await (muted ? redis.hSet(MUTES, { [solid(form)]: form }) : redis.hDel(MUTES, [solid(form)]));
}

export async function community(): Promise<Community> {
  return new Community(...(await Promise.all([entries(), mutes()])));
}
