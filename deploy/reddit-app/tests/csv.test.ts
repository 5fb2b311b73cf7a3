import { expect, test } from 'vitest';
import { LONGEST_CSV, readCsv, writeCsv } from '../src/glossary/csv.ts';
import { toEntry } from '../src/glossary/entry.ts';
import { picker } from './random.ts';

const make = (row: object) => toEntry(row, (word) => word === 'it');
const read = (text: string) => readCsv(text, make);
const WANTED = [
  make({ form: 'the sesh', meaning: 'our meeting, on Friday' }),
  make({ form: 'IT', meaning: 'the "help" desk' }),
];

test.each([
  ['plain', 'form,meaning\nthe sesh,"our meeting, on Friday"\nIT,"the ""help"" desk"\n'],
  ['from Windows', '\ufeffForm,Meaning\r\nThe Sesh,"our meeting, on Friday"\r\nIT,"the ""help"" desk"'],
  ['with semicolons', 'sep=;\nform;meaning;;\nthe sesh;our meeting, on Friday;;\n;;;\nIT;the "help" desk;;\n'],
  ['as copied cells', 'meaning\tform\tnote\nour meeting, on Friday\tthe sesh\tx\nthe "help" desk\tIT\n'],
  [
    'under a title',
    'Our words\n\n"form", "meaning"\nthe sesh, "our meeting, on Friday" \n\nform,meaning\nIT, the "help" desk\n',
  ],
  ['with a line break in a cell', 'form,meaning\nthe sesh,"our meeting,\non Friday"\nIT,"the ""help"" desk"\n'],
  [
    'with a comma and quotes in one row',
    'form,meaning,note\nthe sesh,"our meeting, on Friday",a 5" nail\nIT,the "help" desk\n',
  ],
])('a glossary %s', (_, text) => {
  expect(read(text)).toEqual({ entries: WANTED, errors: [] });
});

test('a bad row is named, and costs only itself', () => {
  const { entries, errors } = read('form,meaning,pos\na,"open\nb,fine\nc,\nd,x,noun\ne,x,n,more\nf,"fine, too"\n');
  expect(entries.map(({ form }) => form)).toEqual(['b', 'f']);
  expect(errors).toEqual([
    'Line 2: a quoted cell is not closed properly',
    'Line 4: "c" needs a meaning',
    'Line 5: "d" has "noun" under pos; use one of v, n, adj, adv, x',
    'Line 6: too many cells; put quotes round one that holds ","',
  ]);
});

test.each([
  ['a,b\n', 'must name the columns'],
  ['# nativelike glossary, format 2\nform,meaning\n', 'needs a newer app'],
  ['x'.repeat(LONGEST_CSV + 1), 'over 1,000,000 characters'],
])('what cannot be read is refused: %#', (text, cause) => {
  expect(() => read(text)).toThrow(cause);
});

test('whatever is written reads back the same, and starts no formula', () => {
  const pick = picker(3);
  const cell = () => `${Array.from({ length: 4 }, () => pick([...'=+-@\'",|\t é😀'])).join('')}a`;
  const entries = Array.from({ length: 200 }, () => make({ form: cell(), meaning: cell(), example: cell() }));
  const csv = writeCsv(entries);
  expect(read(csv)).toEqual({ entries, errors: [] });
  expect(csv).not.toMatch(/^"?[=+\-@]/m);
});
