import { reddit } from '@devvit/web/server';
import { expect, vi } from 'vitest';
import { shipped } from '../scripts/shipped.ts';
import { config, POST, test, wait } from './subreddit.ts';

const HARD = 'gobsmacked, chuffed, knackered, skint, flabbergasted, kerfuffle, hullabaloo, codswallop';

test('Explain works with no settings, in private, from the words as written', async (subreddit) => {
  const screen = await subreddit.explain('They fobbed us off with a ballpark figure.');
  expect(screen.lines).toHaveLength(2);
  expect(screen.lines.join('\n')).toMatch(/^fobbed us off \(fob someone off\): .+ \(British.*; safe to use\)/m);
  expect(subreddit.replies).toEqual([]);
  expect((await screen.submit()).response).toEqual({});
});

test("it reads a post's title and body", async (subreddit) => {
  subreddit.post({ title: 'What a kerfuffle', selftext: 'I was gobsmacked.' });
  expect((await subreddit.menu('Explain', POST)).lines).toHaveLength(2);
});

test('with nothing to give, it offers a look-up', async (subreddit) => {
  const screen = await subreddit.explain('The train leaves at nine.');
  expect(screen.description).toBe('I found no hard expressions in it.');
  const found = await screen.submit({ query: 'balpark figure' });
  expect([found.description, found.lines[0]]).toEqual([
    'The closest that I know:',
    expect.stringMatching(/^ballpark figure: /),
  ]);
});

test('a long answer is paged, not cut', async (subreddit) => {
  const first = await subreddit.explain(HARD);
  const lines = [...first.lines, ...(await first.submit()).lines];
  expect(lines.map((line) => line.split(/:| \(/)[0]).sort()).toEqual(HARD.split(', ').sort());
});

test('what may offend waits behind a warning', async (subreddit) => {
  const screen = await subreddit.explain('He was taking the piss.');
  expect(screen.description).toBe('Hidden because they may offend: 1');
  expect(JSON.stringify(screen.response)).not.toContain('piss');
  expect((await screen.submit()).response).toEqual({});
  expect((await screen.submit({}, 'Also show')).lines[0]).toMatch(/^taking the piss .*vulgar, may offend/);
});

test('it gives away nothing that is removed or elsewhere', async (subreddit) => {
  const hidden = [subreddit.comment(HARD, { removed: true }), subreddit.comment(HARD, { subredditId: 't5_other' })];
  for (const id of [...hidden.map((comment) => comment.id), 't1_none', 't3_none', 'junk']) {
    expect((await subreddit.menu('Explain', id)).toast).toBe('That message has no text.');
  }
});

test("a reader's language is remembered until their account goes", async (subreddit) => {
  const translation = vi
    .spyOn(shipped.table, 'translation')
    .mockImplementation((_, code) => (code === 'es' ? 'un lío' : undefined));
  expect((await (await (await subreddit.menu('Look up')).submit({}, 'Language')).submit({}, 'Español')).toast).toBe(
    'Guardado.',
  );
  await subreddit.job('sweep');
  expect((await subreddit.explain('What a kerfuffle.')).lines[0]).toContain(' · un lío (');
  expect((await subreddit.explain('Hello.')).description).toBe(
    shipped.table.message('I found no hard expressions in it.', 'es'),
  );
  expect((await subreddit.explain('Hello.')).description).not.toContain('I found');

  subreddit.deletedAccounts.add(subreddit.fixtures.userId);
  vi.mocked(reddit.getUserById).mockRejectedValueOnce(new Error('503'));
  await subreddit.job('sweep');
  expect(await subreddit.stored()).toContain(subreddit.fixtures.userId);
  await subreddit.job('sweep');
  expect(await subreddit.stored()).not.toContain(subreddit.fixtures.userId);
  translation.mockRestore();
});

test('the moderators hear once a week what was asked, missed and reported, with no name or text', async (subreddit) => {
  await subreddit.lookUp('kerfuffle');
  const screen = await subreddit.explain('Wednesday was a kerfuffle.');
  expect((await screen.submit({}, 'Wrong: kerfuffle')).toast).toContain('without your name');
  for (const query of ['What does zorbleflap mean?', 'the mods are idiots', 'u/alice', 'asdfgh', 'x'.repeat(2000)])
    await subreddit.lookUp(query);
  expect(await subreddit.stored()).not.toMatch(/wednesday|alice|testuser|t1_|idiots|asdf/i);
  await subreddit.job('summary');
  expect(subreddit.modmail).toEqual([]);

  wait(7 * 24);
  vi.spyOn(console, 'error').mockReturnValue();
  vi.mocked(reddit.modMail.createModNotification).mockRejectedValueOnce(new Error('503'));
  expect(await subreddit.job('summary')).toBe(500);
  await Promise.all([subreddit.job('summary'), subreddit.job('summary')]);
  expect(subreddit.modmail).toHaveLength(1);
  expect(subreddit.modmail[0]).toMatch(
    /most\*\*\n\n- 2 × kerfuffle\n\n.*no answer\*\*\n\n- 1 × zorbleflap\n\n.*wrong\*\*\n\n- 1 × kerfuffle: /,
  );
  expect(await subreddit.stored()).not.toContain('kerfuffle');
});

test('another problem goes to modmail', async (subreddit) => {
  const { response } = await (await subreddit.menu('Look up')).submit({}, 'Report a problem');
  expect(response.navigateTo).toBe('https://www.reddit.com/message/compose?to=r/testsub');
});

test('no form fails on values that it did not offer', async (subreddit) => {
  subreddit.isModerator = true;
  const odd = [
    null,
    7,
    ['null'],
    ['{'],
    ['{"wrong": "x", "form": 1}'],
    ['{"query": "kerfuffle", "page": -1e99}'],
    { a: 1 },
  ];
  for (const path of Object.values(config.forms ?? {})) {
    for (const value of odd) {
      const values = Object.fromEntries(
        ['query', 'next', 'language', 'form', 'change', 'csv'].map((name) => [name, value]),
      );
      expect((await subreddit.screen(path, values)).toast ?? '').not.toContain('went wrong');
    }
  }
});
