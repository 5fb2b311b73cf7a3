/** Times the built server's start, and the work of an answer without Reddit's own calls. Prose comes on standard input. */

import { readFileSync } from 'node:fs';
import { ASKED } from '../src/glossary/glossary.ts';
import { lookUp } from '../src/glossary/lookup.ts';
import { firstAnswer } from './launch.ts';
import { shipped } from './shipped.ts';

async function time(name: string, runs: number, work: (run: number) => unknown): Promise<void> {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work(run);
    times.push(Math.round(performance.now() - start));
  }
  const [first] = times;
  console.log(`${name}: first ${first} ms, median ${times.sort((one, other) => one - other)[runs >> 1]} ms of ${runs}`);
}

const prose = readFileSync(0, 'utf8');
const comments = Math.min(Math.floor(prose.length / 10_000), 21);
if (!comments) throw new Error('give at least 10,000 characters of English on standard input');
await time('10,000 characters', comments, (run) => shipped.scan(prose.slice(run * 10_000, (run + 1) * 10_000), ASKED));
await time('a look-up with a typo', 11, () => lookUp(shipped, 'balpark figure'));
await time('start', 5, firstAnswer);
