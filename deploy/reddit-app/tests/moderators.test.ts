import { expect } from 'vitest';
import { MOST_ENTRIES } from '../src/server/store/community.ts';
import { config, type Subreddit, test } from './subreddit.ts';

async function edit(subreddit: Subreddit, form: string, choice: string, values = {}) {
  subreddit.isModerator = true;
  return (await (await subreddit.menu('add, correct or mute')).submit({ form })).submit(values, choice);
}

async function paste(subreddit: Subreddit, csv: string) {
  subreddit.isModerator = true;
  return (await subreddit.menu('paste CSV')).submit({ csv });
}

async function copy(subreddit: Subreddit): Promise<string> {
  const [field] = (await subreddit.menu('copy CSV')).fields;
  return field?.type === 'paragraph' ? String(field.defaultValue) : '';
}

test('only moderators reach their forms', async (subreddit) => {
  const menus = (config.menu?.items ?? [])
    .filter((item) => item.forUserType === 'moderator')
    .map((item) => item.endpoint);
  for (const path of [...menus, ...['expression', 'change', 'paste'].map((name) => config.forms?.[name])]) {
    expect((await subreddit.screen(path, { csv: 'form,meaning\na,b' })).toast).toBe('Only moderators can do that.');
  }
  expect(await subreddit.stored()).toBe('[]');
});

test('an own entry is found, inflected and mistyped, until it is removed', async (subreddit) => {
  expect((await edit(subreddit, 'Zorble someone up', 'our own meaning', { meaning: 'welcome them' })).toast).toBe(
    'Saved "zorble someone up".',
  );
  expect((await subreddit.explain('We zorbled her up.')).lines).toEqual([
    'zorbled her up (zorble someone up): welcome them',
  ]);
  expect((await subreddit.lookUp('zorbel up')).lines).toEqual(['zorble someone up: welcome them']);
  await edit(subreddit, 'zorble someone up', 'Remove ours');
  expect((await subreddit.explain('We zorbled her up.')).lines).toEqual([]);
});

test('an acronym keeps its capitals', async (subreddit) => {
  await edit(subreddit, 'IT', 'our own meaning', { meaning: 'our help desk' });
  expect((await subreddit.explain('Ask IT about it.')).lines).toEqual(['IT: our help desk']);
  expect((await subreddit.explain('Ask about it.')).lines).toEqual([]);
});

test('a correction changes a meaning, but not its marks or where it is found', async (subreddit) => {
  await edit(subreddit, 'took the piss', 'Correct', { meaning: 'tease' });
  const screen = await (await subreddit.lookUp('take the piss')).submit({}, 'Also show');
  expect(screen.lines.join('\n')).toMatch(/: tease \(.*vulgar, may offend\)$/m);
  await edit(subreddit, 'cooked', 'Correct', { meaning: 'doomed' });
  expect((await subreddit.explain("Now we're cooked.")).lines[0]).toContain('doomed');
  expect((await subreddit.explain('The rice is cooked.')).lines).toEqual([]);
});

test('a refused meaning comes back with the reason', async (subreddit) => {
  const screen = await edit(subreddit, 'zorble', 'our own meaning', { meaning: 'x'.repeat(301) });
  expect(screen.description).toBe('"zorble" has over 300 characters under meaning');
  expect(JSON.stringify(screen.fields)).toContain('x'.repeat(301));
  expect((await screen.submit({ meaning: 'short' })).toast).toBe('Saved "zorble".');
});

test('a mute covers every inflection and look-up, until it is lifted', async (subreddit) => {
  await edit(subreddit, 'fobbed off', 'Mute');
  expect((await subreddit.explain('They fob us off.')).lines).toEqual([]);
  expect((await subreddit.lookUp('fobbing off')).lines).toEqual([]);
  expect((await subreddit.menu('add, correct or mute')).description).toBe('Muted: fob someone off');
  await edit(subreddit, 'fob off', 'Unmute');
  expect((await subreddit.explain('They fob us off.')).lines).toHaveLength(1);
});

test('what is copied out can be pasted in, and changes nothing', async (subreddit) => {
  await edit(subreddit, 'kerfuffle', 'Correct', { meaning: '=a fuss' });
  expect((await paste(subreddit, 'form,meaning,variants\nthe zorb,"a meeting, weekly",zorbday')).toast).toBe(
    'Saved: 1.',
  );
  const csv = await copy(subreddit);
  expect(csv).toMatch(
    /^form,meaning,pos,grade,use,plain,regions,tags,variants,origin,id,rating,example\nkerfuffle,'=a fuss,n,.*,s[\da-f]{8},,\n/,
  );
  expect(csv).toContain('\nthe zorb,"a meeting, weekly",x,2,always,,,,zorbday,community,,,\n');
  await paste(subreddit, csv);
  expect(await copy(subreddit)).toBe(csv);
});

test('a pasted shipped sense does not become one that always matches', async (subreddit) => {
  const meaning = /: (.*?) \(/.exec((await subreddit.lookUp('cooked')).lines[0] ?? '')?.[1];
  expect((await paste(subreddit, `form\tmeaning\ncooked\t${meaning}`)).toast).toBe('Saved: 0. Known already: 1.');
});

test('good rows are saved, and the text comes back with the bad ones named', async (subreddit) => {
  const screen = await paste(subreddit, 'form,meaning\nzorble,fine\nblorp,');
  expect(screen.description).toBe('Saved: 1. Not read: 1. Line 3: "blorp" needs a meaning');
  expect(screen.lines[0]).toContain('blorp,');
});

test('too many entries are refused whole', async (subreddit) => {
  const rows = Array.from({ length: MOST_ENTRIES + 1 }, (_, number) => `word${number},x`);
  expect((await paste(subreddit, `form,meaning\n${rows.join('\n')}`)).description).toContain('Nothing was saved');
  expect(await subreddit.stored()).toBe('[]');
});
