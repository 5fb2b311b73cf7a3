/** The closed classes of English that the matcher's rules and the cues speak of. */

import { isContraction, type Token } from './tokens.ts';

export function setOf(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export const ARTICLES = setOf('a an the');
export const POSSESSIVES = setOf("my your his her its our their one's ur yer whose");
export const DETERMINERS = setOf('a an the this that these those some any no another such every each');
export const PERSONS = setOf('me you him her us them em ya u someone somebody anyone everyone people');
export const OBJECTS = setOf('me you him her us them em ya u it this that everyone everything');
export const SUBJECTS = setOf('i you he she we they u');
export const PARTICLES = setOf('up down in out on off over away back round around about through along apart aside by');
export const PREPOSITIONS = setOf('of for with at from in on to by into about as');
export const CLAUSE_WORDS = setOf(
  'and but or because if when while which who so than i he she we they is are was were to be been have has had',
);
export const MODALS = setOf(`will would can could should might must gonna wanna gotta don't dont didn't didnt doesn't
  doesnt can't cant won't wouldn't couldn't shouldn't i'll you'll we'll they'll he'll she'll let's`);
export const BE =
  setOf(`be been being am is are was were isn't aren't wasn't weren't ain't isnt aint it's its that's thats
  he's hes she's shes i'm im you're youre ur we're they're theyre`);
export const GET = setOf('get gets got getting gotten');
export const DEGREE = setOf(`so too very really pretty kinda quite super absolutely totally completely fucking extremely
  incredibly bit little hella lowkey how more most`);

export function isPossessive(token: Token | undefined): boolean {
  return (
    token !== undefined && (POSSESSIVES.has(token.text) || (token.text.endsWith("'s") && !isContraction(token.text)))
  );
}

export function isDeterminer(token: Token | undefined): boolean {
  return DETERMINERS.has(token?.text ?? '') || isPossessive(token);
}

/** A word that is no grammar word. */
export function isContent(token: Token | undefined): boolean {
  return token?.isWord === true && token.kinds !== 'g' && !token.text.includes("'");
}
