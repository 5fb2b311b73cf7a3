/** What would be uploaded, checked with Reddit's own tools. */

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { ESBuildPack } from '@devvit/build-pack';
import { expect, test } from 'vitest';
import labels from '../data/messages.json' with { type: 'json' };
import { firstAnswer } from '../scripts/launch.ts';
import { shipped } from '../scripts/shipped.ts';
import { app, config } from './subreddit.ts';

test('devvit.json names exactly the endpoints that exist, and asks for no outside host', () => {
  const named = [
    ...(config.menu?.items ?? []).map(({ endpoint }) => endpoint),
    ...Object.values(config.scheduler?.tasks ?? {}).map(({ endpoint }) => endpoint),
    ...Object.values({ ...config.forms, ...config.triggers }),
  ];
  expect(named.sort()).toEqual(app.routes.map(({ path }) => path).sort());
  expect(config.permissions.http.enable).toBe(false);
});

test("Reddit's packer takes the build", async () => {
  const info = { name: 'main', owner: 'test', version: '0.0.1' };
  const packed = await new ESBuildPack({ hostname: 'localhost' }).compile({
    config,
    info,
    minify: 'None',
    root: process.cwd(),
  });
  expect([packed.errors, packed.warnings]).toEqual([[], []]);
  expect(packed.bundles.some(({ server }) => server?.code.includes('ballpark figure'))).toBe(true);
});

test('the built server starts and answers', async () => {
  expect(await firstAnswer()).toEqual([200, '{}']);
});

test("every sentence of a reader's forms is in every language", () => {
  const source = ['answers', 'wording'].map((name) => readFileSync(`src/server/${name}.ts`, 'utf8')).join();
  const sentences = [...source.matchAll(/(?:\bsay\(|^(?:export )?const [A-Z_]+ = )'([^']+)'/gm)].map(
    (found) => found[1] ?? '',
  );
  expect(sentences.length).toBeGreaterThan(15);
  const own: Record<string, Record<string, string> | undefined> = labels;
  for (const code of shipped.table.languages().keys()) {
    expect(
      sentences.filter((each) => !own[each]?.[code] && shipped.table.message(each, code) === each),
      code,
    ).toEqual([]);
  }
});

test('scan counts code points, and names a bad line without losing the next', () => {
  const input = '\ufeff{"id": 7, "text": "😀 What a kerfuffle."}\r\n\r\n{"id":\n{"body": "Hello."}';
  const { status, stdout, stderr } = spawnSync('npm', ['run', '--silent', 'scan'], { input, encoding: 'utf8' });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: '7', flags: [{ start: 9, end: 18, text: 'kerfuffle', form: 'kerfuffle' }] },
    { id: '4', flags: [] },
  ]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^line 3: /)]);
});

test('the lock file names no registry', () => {
  expect(readFileSync('package-lock.json', 'utf8')).not.toContain('"resolved"');
});
