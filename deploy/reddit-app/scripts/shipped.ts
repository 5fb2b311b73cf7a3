import { readFileSync } from 'node:fs';
import { Cues } from '../src/glossary/cues.ts';
import { Glossary } from '../src/glossary/glossary.ts';
import { Table } from '../src/glossary/table.ts';

const read = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

/** From the files, which the app itself has in its bundle. */
export const shipped = new Glossary(new Table(read('generated/table.json')), new Cues(read('data/cues.csv')));
