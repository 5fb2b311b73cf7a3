/** JSON Lines of `{"id", "text"}` in, and each one's flags out. `--asked` adds the easier and less sure ones of a private answer. */

import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { ASKED, PUBLIC } from '../src/glossary/glossary.ts';
import { shipped } from './shipped.ts';

function scan(line: string, number: number, least: number) {
  const record = JSON.parse(line) as { id?: unknown; text?: unknown; body?: unknown } | null;
  const text = record?.text ?? record?.body;
  if (typeof text !== 'string') throw new Error('no "text" or "body"');
  // Offsets count code points, where JavaScript counts UTF-16 units.
  const points = (units: number) => [...text.slice(0, units)].length;
  const flags = shipped.scan(text, least).map(({ start, end, sense, score, unsure }) => ({
    start: points(start),
    end: points(end),
    text: text.slice(start, end),
    form: sense.form,
    meaning: sense.meaning,
    score: Number(score.toFixed(3)),
    tags: sense.tags,
    sense: sense.id,
    certainty: unsure ? 'unsure' : 'likely',
  }));
  return { id: String(record?.id ?? number), flags };
}

const { values } = parseArgs({ options: { asked: { type: 'boolean' } } });
process.stdout.on('error', () => process.exit());
let number = 0;
for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
  number++;
  if (!line.trim()) continue;
  try {
    console.log(JSON.stringify(scan(line.trim(), number, values.asked ? ASKED : PUBLIC)));
  } catch (error) {
    console.error(`line ${number}: ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
