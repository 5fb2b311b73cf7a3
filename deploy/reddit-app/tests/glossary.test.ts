import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { shipped } from '../scripts/shipped.ts';
import { CLASSES } from '../src/glossary/cues.ts';
import { ASKED, LONGEST_TEXT } from '../src/glossary/glossary.ts';
import { lookUp } from '../src/glossary/lookup.ts';
import { picker } from './random.ts';

const forms = (text: string, least?: number) => shipped.scan(text, least).map(({ sense }) => sense.form);

describe("the cases that the full product's matcher passes too", () => {
  const cases = readFileSync('../../tests/model/glossary/matcher_cases.jsonl', 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as { kind: string; text: string; form: string });

  test.each(cases)('$kind: $text', ({ kind, text, form }) => {
    const found = shipped
      .matches(text.replace(/[⟦⟧]/g, ''))
      .flatMap(([tokens, matches]) =>
        matches
          .filter(({ wording }) => wording.senses().some((sense) => sense.form === form))
          .map(({ start, after }) => `${tokens[start]?.start} ${tokens[after - 1]?.end}`),
      );
    const wanted = text.includes('⟦') && kind !== 'loose' ? [`${text.indexOf('⟦')} ${text.indexOf('⟧') - 1}`] : [];
    expect([...new Set(found)]).toEqual(wanted);
  });
});

describe('choosing without a model', () => {
  test.each([
    ['a cue for it', 'cooked', "If he sees this we're cooked.", 'The rice is cooked.'],
    ['a cue against it', 'based', 'That take is so based.', 'It is based on a book.'],
    ['a name', 'kerfuffle', 'We met in the kerfuffle.', 'We met at Kerfuffle on Monday.'],
    ['a title', 'red herring', 'It was a red herring.', 'We drank at the Red Herring.'],
    [
      'another language',
      'kerfuffle',
      'That was quite a kerfuffle today.',
      'Das war ein ziemlich großer kerfuffle heute.',
    ],
  ])('%s', (_, form, meant, other) => {
    expect(forms(meant)).toContain(form);
    expect(forms(other)).not.toContain(form);
  });

  test.each([
    'It was written by me, and is quite good.',
    'Go straight on until you see a hole.',
    'The list is up to date, with a little help.',
    'I say that based on nothing.',
    'Read this and/s that.',
  ])('everyday words are left alone: %s', (text) => {
    expect(forms(text, ASKED)).toEqual([]);
  });

  test('an idiom hides its parts', () => {
    expect(forms('Give me a ballpark figure.', ASKED)).toEqual(['ballpark figure']);
  });

  test('every cue is of a shipped sense, and in the notation', () => {
    expect(shipped.cues.rows.size).toBeGreaterThan(500);
    for (const row of shipped.cues.rows.values()) {
      expect(shipped.table.byId(row.id)?.form, row.id).toBe(row.form);
      for (const cue of `${row.for}; ${row.against}`.split('; ')) {
        expect(
          cue.split(' ').filter((part) => part.startsWith('_')),
          cue,
        ).toHaveLength(cue.includes(' ') || cue.includes('_') ? 1 : 0);
        for (const name of cue.match(/[A-Z]+/g) ?? []) expect(CLASSES, cue).toHaveProperty(name);
      }
    }
  });

  test('in any jumble, flags are in order, apart, and on their own words', () => {
    const pick = picker(1);
    const parts = [
      ...'>!<`*_[]()\\\n\n\r😀İ\u200b\ud800-/',
      ' ',
      ' ',
      '&amp;',
      '&#0;',
      '```',
      '    ',
      'constructor',
      '__proto__',
      ' kerfuffle ',
      ' fobbed us off ',
    ];
    let flags = 0;
    for (let round = 0; round < 500; round++) {
      const text = Array.from({ length: 30 }, () => pick(parts)).join('');
      let last = 0;
      for (const { start, end, words } of shipped.scan(text, ASKED)) {
        expect(start, text).toBeGreaterThanOrEqual(last);
        expect([text[start], text[end - 1]], text).toEqual([words[0], words.at(-1)]);
        [last, flags] = [end, flags + 1];
      }
    }
    expect(flags).toBeGreaterThan(200);
  });

  test('a text past the limit is refused', () => {
    expect(() => shipped.scan('a'.repeat(LONGEST_TEXT + 1))).toThrow('over 50000 characters');
  });
});

describe('looking up', () => {
  test.each([
    ['Fobbed off', 'fob someone off', 'exact'],
    ['What does “fob off” mean?', 'fob someone off', 'exact'],
    ['moved goalposts', 'move the goalposts', 'exact'],
    ['pulling my leg', "pull someone's leg", 'exact'],
    ['ball park figure', 'ballpark figure', 'exact'],
    ['/s', '/s', 'exact'],
    ['balpark figure', 'ballpark figure', 'typo'],
    ['gobsmakced', 'gobsmacked', 'typo'],
    ['balpark figur', 'ballpark figure', 'guess'],
    ['I was told that it was all a big kerfuffle about nothing much, in the end', 'kerfuffle', 'guess'],
  ])('%s', (query, form, fit) => {
    const found = lookUp(shipped, query);
    expect([found.senses[0]?.form, found.fit]).toEqual([form, fit]);
  });

  test('a part finds the whole', () => {
    expect(lookUp(shipped, 'goalposts').senses.map(({ form }) => form)).toContain('move the goalposts');
  });

  test.each(['', '???', 'xqzvvk', '__proto__x', '😀'.repeat(600)])('nonsense finds nothing', (query) => {
    expect(lookUp(shipped, query).senses).toEqual([]);
  });

  test('nine in ten long forms with one typo are found first, and never a slur', () => {
    const pick = picker(2);
    const senses = [...shipped.table.spellings()]
      .map(([, number]) => shipped.table.sense(number))
      .filter(({ form }) => /^[a-z ]{8,}$/.test(form));
    let right = 0;
    for (let round = 0; round < 60; round++) {
      const { form } = pick(senses);
      const place = pick([...form.matchAll(/[a-z]/g)]).index;
      const found = lookUp(
        shipped,
        form.slice(0, place) + pick(['', 'q', form[place]?.repeat(2)]) + form.slice(place + 1),
      );
      right += Number(found.senses[0]?.form === form);
      if (found.fit !== 'exact') expect(found.senses.flatMap(({ tags }) => tags)).not.toContain('slur');
    }
    expect(right).toBeGreaterThanOrEqual(54);
  });
});
