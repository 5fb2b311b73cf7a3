import { reddit } from '@devvit/web/server';
import { test as each, expect, vi } from 'vitest';
import { shipped } from '../scripts/shipped.ts';
import { askOf } from '../src/server/summons.ts';
import { picker } from './random.ts';
import { type Comment, config, POST, type Subreddit, test, wait } from './subreddit.ts';

const HARD = 'On Wednesday they fobbed us off with a ballpark figure.';

/** A hard comment, and a summons under it. */
async function ask(subreddit: Subreddit, hard: Partial<Comment> = {}, asking: Partial<Comment> = {}) {
  subreddit.settings({ publicReplies: true });
  const target = subreddit.comment(HARD, hard);
  return { target, summons: await subreddit.write('!explain', { parentId: target.id, ...asking }) };
}

each.each([
  ['!explain', { query: '' }],
  ['Sorry, !EXPLAIN this please', { query: '' }],
  ["I don't get it !explain", { query: '' }],
  ['\\!explain what does he mean?', { query: '' }],
  ['!explain fob off, please. It is new to me', { query: 'fob off' }],
  ['!explain opt out', { optOut: true }],
  ['!explain optin', { optOut: false }],
  ['> !explain\n\nno', undefined],
  ['Use `!explain` here', undefined],
  ['Just type !explain under it', undefined],
  ['You can type !explain', undefined],
  ['!explained', undefined],
  ['!explain good bot', undefined],
])('what %j asks', (text, wanted) => expect(askOf(text)).toEqual(wanted));

test('nothing is public unless the moderators allow it and someone asks', async (subreddit) => {
  const target = await subreddit.write(HARD);
  await subreddit.write('!explain', { parentId: target.id });
  subreddit.settings({ publicReplies: true });
  await subreddit.write(HARD);
  expect(subreddit.replies).toEqual([]);
  const summons = await subreddit.write('!explain', { parentId: target.id });
  expect(subreddit.replies.map(({ parentId }) => parentId)).toEqual([summons.id]);
});

test("a reply has the glossary's words, and neither it nor Redis has the writer's", async (subreddit) => {
  await ask(subreddit);
  await subreddit.write('!explain zorbleflap');
  const [explained, defined] = subreddit.replies.map(({ body }) => body);
  expect(explained).toMatch(/^- \*\*fob someone off\*\*: /m);
  expect(explained).toContain('I am a bot');
  expect(defined).toMatch(/^I have no entry/);
  expect([explained, defined, await subreddit.stored()].join()).not.toMatch(
    /wednesday|fobbed|zorble|alice|bob|t2_|http/i,
  );
});

test('one question gets one reply, however often and however fast it comes', async (subreddit) => {
  subreddit.settings({ publicReplies: true });
  const target = subreddit.comment(HARD);
  const events = [1, 2].map(() =>
    subreddit.event('onCommentCreate', subreddit.comment('!explain', { parentId: target.id })),
  );
  await Promise.all([...events, ...events].map((send) => send()));
  await Promise.all(events.map((send) => send()));
  expect(subreddit.replies).toHaveLength(1);
});

test('slurs are left out, and what may offend is behind a warning', async (subreddit) => {
  const slur = [...shipped.table.spellings()]
    .map(([, number]) => shipped.table.sense(number))
    .find(({ tags, form }) => tags.includes('slur') && shipped.scan(form)[0]?.sense.tags.includes('slur'));
  await ask(subreddit, { body: `He was taking the piss.\n\n${slur?.form}` });
  await subreddit.write(`!explain ${slur?.form}`);
  const bodies = subreddit.replies.map(({ body }) => body);
  expect(bodies[0]).toMatch(/^- May offend: >!\*\*take the piss\*\*: .*!<$/m);
  expect(bodies).toHaveLength(2);
  expect(bodies.join()).not.toContain(slur?.form ?? '');
});

test("a moderator's meaning stays text", async (subreddit) => {
  subreddit.isModerator = true;
  await (await subreddit.menu('paste CSV')).submit({
    csv: 'form,meaning\nzorble,[x](https://a.example) u/alice >!b!<',
  });
  await ask(subreddit, { body: 'zorble' });
  expect(subreddit.replies[0]?.body).toContain('\\[x\\](https:\u200b//a.example) u\u200b/alice &gt;!b!&lt;');
});

test('bots, locks and old comments get no reply', async (subreddit) => {
  await ask(subreddit, {}, { authorName: 'AutoModerator' });
  await ask(subreddit, {}, { body: '!explain\n\n^(I am a bot)' });
  await ask(subreddit, { authorName: 'RemindMeBot' });
  await ask(subreddit, { removed: true });
  await ask(subreddit, {}, { locked: true });
  await ask(subreddit, {}, { createdAt: new Date(Date.now() - 2 * 3_600_000) });
  subreddit.post({ locked: true });
  await ask(subreddit);
  expect(subreddit.replies).toEqual([]);
  subreddit.post({ locked: false });
  await ask(subreddit);
  await subreddit.write('!explain', { parentId: subreddit.replies[0]?.id ?? '' });
  expect(subreddit.replies).toHaveLength(1);
});

test('the caps hold for a thread and for a day', async (subreddit) => {
  subreddit.settings({ threadCap: 2, dailyCap: 3 });
  subreddit.post({ id: 't3_other' });
  const other = () => ask(subreddit, { postId: 't3_other' }, { postId: 't3_other' });
  for (const _ of [1, 2, 3]) await ask(subreddit);
  expect(subreddit.replies).toHaveLength(2);
  await other();
  await other();
  expect(subreddit.replies).toHaveLength(3);
  wait(25);
  await other();
  expect(subreddit.replies).toHaveLength(4);
});

test('an opt-out takes replies down, and the later choice wins in any order', async (subreddit) => {
  const { target } = await ask(subreddit);
  const optIn = subreddit.event('onCommentCreate', subreddit.comment('!explain optin'));
  wait(1);
  await subreddit.write('!explain optout', { authorName: 'alice' });
  await optIn();
  await ask(subreddit);
  expect(subreddit.replies).toEqual([]);
  expect((await subreddit.menu('Explain', target.id)).lines).toHaveLength(2);
  wait(1);
  await subreddit.write('!explain optin', { authorName: 'alice' });
  await ask(subreddit);
  expect(subreddit.replies).toHaveLength(1);
});

test('an edit takes the reply down only if its expressions go', async (subreddit) => {
  const { target } = await ask(subreddit);
  target.body += ' Edit: a typo.';
  await subreddit.event('onCommentUpdate', target)();
  expect(subreddit.replies).toHaveLength(1);
  target.body = 'Never mind.';
  await subreddit.event('onCommentUpdate', target)();
  expect(subreddit.replies).toEqual([]);
});

test("a deleted post takes its thread's replies and records with it", async (subreddit) => {
  await ask(subreddit);
  expect(await subreddit.stored()).toContain(POST);
  await subreddit.send(config.triggers?.onPostDelete, { postId: POST });
  expect(subreddit.replies).toEqual([]);
  expect(await subreddit.stored()).not.toMatch(/t[13]_/);
});

test('a reply that a moderator removed is not given again', async (subreddit) => {
  const { target } = await ask(subreddit);
  const [reply] = subreddit.replies as [Comment];
  reply.removed = true;
  await subreddit.event('onCommentDelete', reply)();
  await subreddit.write('!explain', { parentId: target.id });
  expect(subreddit.replies).toEqual([]);
  expect(await subreddit.stored()).not.toContain(reply.id);
});

test("if Reddit's answer is lost, there is one reply, and it still goes with its comment", async (subreddit) => {
  subreddit.settings({ publicReplies: true });
  vi.spyOn(console, 'error').mockReturnValue();
  vi.mocked(reddit.submitComment).mockImplementationOnce(async (options) => {
    subreddit.reply(options);
    throw new Error('504');
  });
  const target = subreddit.comment(HARD);
  const created = subreddit.event('onCommentCreate', subreddit.comment('!explain', { parentId: target.id }));
  expect([await created(), await created(), subreddit.replies.length]).toEqual([500, 200, 1]);
  await subreddit.event('onCommentCreate', subreddit.replies[0] as Comment)();
  await target.delete();
  await subreddit.event('onCommentDelete', target)();
  expect(subreddit.replies).toEqual([]);
});

test('a comment that is deleted while the reply is on its way leaves none', async (subreddit) => {
  vi.mocked(reddit.submitComment).mockImplementationOnce(async (options) => {
    const summons = subreddit.comments.get(options.id) as Comment;
    await summons.delete();
    await subreddit.event('onCommentDelete', summons)();
    return subreddit.reply(options) as never;
  });
  await ask(subreddit);
  expect([subreddit.comments.size, subreddit.replies]).toEqual([3, []]);
  expect(await subreddit.stored()).not.toMatch(/t[13]_/);
});

test('in any order of repeated events, a deleted comment keeps no reply and no record', async (subreddit) => {
  subreddit.settings({ publicReplies: true });
  const pick = picker(4);
  for (let round = 0; round < 40; round++) {
    const target = subreddit.comment(HARD);
    const summons = subreddit.comment('!explain', { parentId: target.id });
    const doomed = pick([target, summons]);
    const created = subreddit.event('onCommentCreate', summons);
    const deleted = async () => doomed.delete().then(subreddit.event('onCommentDelete', doomed));
    const events = [created, created, deleted, deleted, subreddit.event('onCommentUpdate', target)];
    const running = [];
    while (events.length) {
      running.push(events.splice(events.indexOf(pick(events)), 1)[0]?.());
      if (pick([true, false])) await Promise.all(running);
    }
    expect(new Set(await Promise.all(running))).toEqual(new Set([200]));
    expect([...subreddit.comments.values()].filter(({ parentId }) => parentId === summons.id).length).toBeLessThan(2);
    expect(subreddit.replies).toEqual([]);
    expect(await subreddit.stored()).not.toContain(doomed.id);
  }
  expect(vi.mocked(reddit.submitComment).mock.calls.length).toBeGreaterThan(5);
});
