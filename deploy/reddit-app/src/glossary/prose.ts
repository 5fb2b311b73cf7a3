/** Reddit's Markdown to the writer's own visible words, without quotes, code, spoilers, links or names. */

/** Stands where something was left out, so that no expression reaches across. */
export const BARRIER = '\ufffc';
const DROPPED = '\u200b';

export interface Prose {
  /** In its own letter case. Only a line break parts two blocks. */
  readonly text: string;
  /** For each UTF-16 unit of `text`, its place in the Markdown. */
  readonly places: readonly number[];
}

const ENTITIES: Record<string, string> = { amp: '&', gt: '>', lt: '<', quot: '"', apos: "'", nbsp: ' ', rsquo: "'" };
const ENTITY = /&(?:amp;){0,2}(?:#(\d{1,5})|#x([\da-f]{1,4})|(amp|gt|lt|quot|apos|nbsp|rsquo));/gi;
const INVISIBLE = /[\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]|\p{Variation_Selector}/gu;
const HIDDEN = new RegExp(
  [
    String.raw`>![^\n]*?(?:!<|$)`,
    String.raw`\[[^\[\]\n]{0,500}\]\([/#](?:s|spoilers?)\b[^\n]{0,500}?\)`,
    String.raw`(?<!\x60)(\x60{1,3})(?!\x60)[^\n]+?(?<!\x60)\1(?!\x60)`,
    String.raw`\]\((?:[^()\n]|\([^()\n]{0,100}\)){0,1000}\)`,
    String.raw`\b(?:[a-z]{2,8}://|www\.)[^\s\]|]+`,
    String.raw`(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+`,
    String.raw`(?<![\w./\\-])[\w./\\-]{1,100}\.(?:com|org|net|gov|edu|io|uk|eu|de|ly|txt|md|csv|json|ya?ml|py|js|exe|zip|pdf|png|jpe?g|gif|mp[34])\b\S*`,
    String.raw`(?<![\w/])/?[ur]/[\w\\-]+|(?<!\w)@[\w-]+|(?<!\w):[a-z_][\w+-]{1,40}:`,
    String.raw`(?<![\w./\\~-])(?:~|\.{0,2})/[\w.-]+/[\w./-]*`,
  ].join('|'),
  'gim',
);
const MARKS = /\\(?=[^\w\s]|_)|[*~^[`]+|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu;
const MARKER = /^(?:\s*(?:[-+*](?=\s)|\d{1,9}[.)](?=\s)|#{1,6})){1,8}/;

function padded(text: string, length: number): string {
  return text.padEnd(length, DROPPED);
}

/** Every step keeps the length, so that a place in the result is a place in the Markdown. */
export function toProse(markdown: string): Prose {
  const plain = markdown
    .replace(ENTITY, (whole, decimal?: string, hex?: string, name?: string) => {
      const code = decimal ? Number(decimal) : Number.parseInt(hex ?? '', 16);
      return padded(name ? (ENTITIES[name.toLowerCase()] ?? ' ') : String.fromCharCode(code), whole.length);
    })
    .replace(INVISIBLE, (found) => padded('', found.length))
    .replace(/[‘’ʼ´]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑]/g, '-')
    .replace(/\r\n?/g, (found) => padded('\n', found.length));
  const blocks = compact(withoutBlocks(plain));
  const inline = compact(
    blocks.text
      .replace(HIDDEN, (found) => padded(BARRIER, found.length))
      .replace(MARKS, (found) => padded('', found.length)),
  );
  return { text: inline.text, places: inline.places.map((place) => blocks.places[place] ?? 0) };
}

function compact(text: string): Prose {
  const places: number[] = [];
  for (let place = 0; place < text.length; place++) if (text[place] !== DROPPED) places.push(place);
  return { text: text.replaceAll(DROPPED, ''), places };
}

/** Drops quotes, code blocks and list markers, and joins the lines of a paragraph. */
function withoutBlocks(text: string): string {
  let state: 'none' | 'paragraph' | 'quote' = 'none';
  let fence = '';
  let inList = false;
  let result = '';
  for (const [number, raw] of text.split('\n').entries()) {
    const line = raw.replaceAll(DROPPED, '');
    const marker = MARKER.exec(line)?.[0] ?? '';
    const ticks = /^ {0,3}(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const continues = state === 'paragraph' && !marker;
    if (fence || ticks) {
      fence = !fence ? (ticks ?? '') : ticks?.startsWith(fence) ? '' : fence;
      state = 'none';
    } else if (!line.trim()) state = 'none';
    else if (/^\s*>(?!!)/.test(line.slice(marker.length))) state = 'quote';
    else if (marker) state = 'paragraph';
    else if (state === 'none' && (inList || !/^(?: {4}|\t)/.test(line))) state = 'paragraph';
    if (line.trim()) inList = /[^#\s]/.test(marker) || (inList && (continues || /^\s/.test(line)));
    if (number) result += continues && state === 'paragraph' ? ' ' : '\n';
    let left = state === 'paragraph' ? marker.length : line.length;
    result += left ? raw.replace(/[^\u200b]/g, (unit) => (left-- > 0 ? DROPPED : unit)) : raw;
    if (marker.includes('#')) state = 'none';
  }
  return result;
}
