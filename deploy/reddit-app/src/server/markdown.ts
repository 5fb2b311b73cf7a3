/** Text from anywhere else stays text: no markup, and an invisible space in each link and mention. */
export function escaped(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/(?<=@)|(?<=:)(?=\/\/)|(?<=\bwww)(?=\.)|(?<=(?<![a-z])[ur])(?=\/)/gi, '\u200b')
    .replace(/[\\`*_[\]#|^~]/g, '\\$&')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}
