/** A glossary as pasted CSV, or as cells copied from a spreadsheet. */

import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { COLUMNS, type Entry, InputError } from './entry.ts';

export const LONGEST_CSV = 1_000_000;
const HEADER_LINES = 50;
const FORMAT = 1;
/** Such a cell is written after an apostrophe, or a spreadsheet would run it. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

function names(cells: readonly string[]): string[] {
  return cells.map((cell) => cell.replace(/^[\s'"]+|[\s'"]+$/g, '').toLowerCase());
}

/** Undefined if a quoted cell is not closed. Within one line, any other quote is text. */
function cellsOf(text: string, delimiter: string): string[] | undefined {
  try {
    const relax_quotes = !text.includes('\n');
    return parse(text, { delimiter, relax_quotes, trim: delimiter !== '\t', record_delimiter: '\0' })[0] ?? [];
  } catch {
    return undefined;
  }
}

/** The cells of the row that opens `lines`, and how many lines it takes: a quoted cell may hold a few line breaks. */
function rowOf(lines: readonly string[], delimiter: string): [string[] | undefined, number] {
  const cells = cellsOf(lines[0] ?? '', delimiter);
  const last = cells ? -1 : lines.findIndex((line, place) => place > 0 && line.split('"').length % 2 === 0);
  const joined = last > 0 && cellsOf(lines.slice(0, last + 1).join('\n'), delimiter);
  // Much tab-separated text has no quoting at all.
  return joined ? [joined, last + 1] : [cells ?? (delimiter === '\t' ? lines[0]?.split('\t') : undefined), 1];
}

/** `make` checks a row. A bad row costs only itself, and gets a line in `errors`. */
export function readCsv(text: string, make: (row: Partial<Entry>) => Entry): { entries: Entry[]; errors: string[] } {
  if (text.length > LONGEST_CSV) throw new InputError(`That is over ${LONGEST_CSV.toLocaleString('en')} characters.`);
  const lines = text.split(/\r\n?|\n/);
  const top = lines.slice(0, HEADER_LINES);
  const version = /# nativelike glossary, format (\d+)/.exec(top.join('\n'))?.[1];
  if (version && Number(version) !== FORMAT) throw new InputError(`Glossary format ${version} needs a newer app.`);
  const header = top
    .flatMap((line, number) =>
      [...',;\t|'].map((delimiter) => ({ number, delimiter, columns: names(line.split(delimiter)) })),
    )
    .find(({ columns }) => columns.includes('form') && columns.includes('meaning'));
  if (!header) throw new InputError('The first row must name the columns, among them form and meaning.');
  const { columns, delimiter } = header;
  const entries: Entry[] = [];
  const errors: string[] = [];
  for (let number = header.number + 1; number < lines.length; number++) {
    const first = number + 1;
    const [cells, length] = rowOf(lines.slice(number, number + 10), delimiter);
    number += length - 1;
    try {
      if (!cells) throw new InputError('a quoted cell is not closed properly');
      if (!cells.join('').trim() || names(cells).join() === columns.join()) continue;
      if (cells.slice(columns.length).join('').trim())
        throw new InputError(`too many cells; put quotes round one that holds "${delimiter}"`);
      const original = (cell: string) => (cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell);
      entries.push(make(Object.fromEntries(columns.map((column, place) => [column, original(cells[place] ?? '')]))));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.push(`Line ${first}: ${error.message}`);
    }
  }
  return { entries, errors };
}

export function writeCsv(entries: readonly Entry[]): string {
  const safe = (cell: string) => (FORMULA.test(cell) ? `'${cell}` : cell);
  return stringify([[...COLUMNS], ...entries.map((entry) => COLUMNS.map((column) => safe(entry[column])))]);
}
