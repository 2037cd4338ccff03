import stringWidth from 'string-width';

/** Where a line may end, from the best place to the last resort. */
const BREAKS: ((text: string) => string[])[] = [
  (text) => text.split(/(?<=[;·] )/),
  (text) => text.split(/(?<= )/),
  (text) => text.split(/(?<=\/)/),
  (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment),
];

/** Breaks one line of plain text into lines of at most `width` terminal columns. Nothing is cut off. */
export function wrap(text: string, width: number): string[] {
  const fits = (part: string) => stringWidth(part.trimEnd()) <= width;
  const lines: string[] = [];
  let line = '';
  const place = (part: string, level: number): void => {
    const split = BREAKS[level];
    if (fits(line + part)) line += part;
    else if (split && !fits(part)) for (const piece of split(part)) place(piece, level + 1);
    else {
      lines.push(line);
      line = part;
    }
  };
  place(text, 0);
  return [...lines, line].map((part) => part.trimEnd()).filter(Boolean);
}
