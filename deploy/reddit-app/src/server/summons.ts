/** What a comment with !explain asks for. */

import { BARRIER, toProse } from '../glossary/prose.ts';
import { fold } from '../glossary/wording.ts';

export const KEYWORD = '!explain';
export type Ask = { readonly optOut: boolean } | { readonly query: string };

const SUMMONS = /(?:^|\n|[.?!,] )[ (]*!explain(?![\w-])([^\n]{0,300})| !explain[.?! ]*(?:$|\n)/i;
const POLITE = /^(?:please|pls)\b,? ?|,? ?\b(?:please|pls|thanks|thank you|(?:to|for) me)$/g;
const ABOUT_PARENT =
  /^(?:|(?:all )?(?:of )?(?:this|that|it|above)(?: (?:comment|post|one))?|the (?:above|parent|comment|post).*|what .*\b(?:this|that|it|he|she|they) means?|i (?:do not|don'?t|can't|cannot|didn't|need)\b.*|(?:\S+ ){8,}\S+)$/;

/**
 * Undefined if it asks for nothing, and an empty query for the comment above. The keyword must open a clause or end a
 * line, outside quotes and code: "just type !explain under it" only tells of the app.
 */
export function askOf(markdown: string): Ask | undefined {
  if (!markdown.toLowerCase().includes(KEYWORD)) return undefined;
  const { text } = toProse(markdown);
  const found = SUMMONS.exec(text);
  if (
    !found ||
    (found[1] === undefined && /\b(?:type|write|use|try|say|reply|with|comment)$/i.test(text.slice(0, found.index)))
  )
    return undefined;
  const sentence = (found[1] ?? '').split(new RegExp(`${BARRIER}|[.?!](?:\\s|$)`))[0] ?? '';
  const rest = fold(sentence)
    .replace(/^[\s,:;]+|[\s,:;)]+$/g, '')
    .replace(POLITE, '')
    .replace(POLITE, '');
  const choice = /^opt[ -]?(?:me )?(out|in)\b|^stop$/.exec(rest);
  if (choice) return { optOut: choice[1] !== 'in' };
  if (/^(?:good|bad) bot$/.test(rest)) return undefined;
  return { query: ABOUT_PARENT.test(rest) ? '' : rest };
}
