/** Git's pathspecs, matched here so that they mean the same outside git. */
import { isAbsolute, posix, sep } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { pathBelow } from '../system/paths.js';
import type { Checkout } from './checkout.js';

export interface Pathspec {
  /** The pathspec as given, without its `exclude` magic. */
  shown: string;
  excludes: boolean;
  /** Takes a path relative to the top level. */
  matches(path: string): boolean;
}

const MAGIC = ['exclude', 'glob', 'icase', 'literal', 'top'];
const SHORT_MAGIC: Record<string, string> = { '!': 'exclude', '^': 'exclude', '/': 'top' };
const CHARACTER_CLASSES: Record<string, string> = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  punct: '!-/:-@[-`{-~',
  space: '\\s',
  upper: 'A-Z',
  xdigit: '0-9a-fA-F',
};
/** An escaped character, `**` as a whole segment, a run of stars, a bracket expression, or one character. */
const WILDCARD_TOKEN = /\\.|(?<=^|\/)\*{2,}(?:\/|$)|\*+|\[[!^]?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|./gs;

export function parsePathspec(checkout: Checkout, pattern: string): Pathspec {
  const refusal = (cause: string) => new InputError(`the pattern ${JSON.stringify(pattern)} ${cause}.`);
  if (pattern === '') throw refusal('is empty. Use "." for every file');
  if (/^:\([^)]*$/.test(pattern)) throw refusal('lacks its closing ")"');
  const [, long, short = '', rest = ''] = /^(?::\(([^)]*)\)|:([!^/]*):?)?(.*)$/s.exec(pattern) ?? [];
  const magic = long?.split(',').filter(Boolean) ?? [...short].map((sign) => SHORT_MAGIC[sign] ?? sign);
  const unknown = magic.find((word) => !MAGIC.includes(word));
  if (unknown) throw refusal(`has the unknown magic "${unknown}". Use ${MAGIC.join(', ')}`);

  const way = isAbsolute(rest) ? pathBelow(checkout.root, rest) : rest.replaceAll(sep, '/');
  const base = magic.includes('top') ? '' : checkout.prefix;
  const path = posix.join(base, way ?? '..').replace(/^\.\/?$/, '');
  if (way === null || /^\.\.(\/|$)/.test(path)) throw refusal(`leads out of ${checkout.root}`);

  // The root's own name is never a wildcard, even when it is `[id]`.
  const fixed = path.startsWith(base) ? base : '';
  const asFolder = path === '' || path.endsWith('/') ? quote(path) : `${quote(path)}(?:/|$)`;
  const asWildcard = `${quote(fixed)}${wildcardSource(path.slice(fixed.length), magic.includes('glob'))}$`;
  try {
    const source = magic.includes('literal') ? asFolder : `${asFolder}|${asWildcard}`;
    const regex = new RegExp(`^(?:${source})`, magic.includes('icase') ? 'is' : 's');
    const otherMagic = magic.filter((word) => word !== 'exclude');
    const shown = otherMagic.length > 0 ? `:(${otherMagic.join(',')})${rest}` : rest;
    return { shown, excludes: magic.includes('exclude'), matches: (file) => regex.test(file) };
  } catch {
    throw refusal('has a malformed [...] range');
  }
}

/** With `glob` magic a wildcard stops at a slash; without it, it does not. */
function wildcardSource(pattern: string, isGlob: boolean): string {
  const anyCharacter = isGlob ? '[^/]' : '.';
  return pattern.replace(WILDCARD_TOKEN, (token, offset: number) => {
    if (token === '?') return anyCharacter;
    if (token.startsWith('*')) {
      if (token.endsWith('/')) return isGlob ? '(?:.*/)?' : '.*/';
      const isLastSegment = token.length > 1 && /(^|\/)\*+$/.test(pattern) && offset + token.length === pattern.length;
      return isLastSegment ? '.*' : `${anyCharacter}*`;
    }
    if (token.length > 2) return `(?=${anyCharacter})${bracketSource(token)}`;
    return quote(token.replace(/^\\(?=.)/s, ''));
  });
}

function bracketSource(bracket: string): string {
  const members = bracket
    .slice(1, -1)
    .replace(/^!|\[:(\w+):\]|\\(.)|\]/gs, (token, name?: string, escaped?: string) => {
      if (name) return CHARACTER_CLASSES[name] ?? '';
      return token === '!' ? '^' : quote(escaped ?? token);
    });
  return `[${members}]`;
}

function quote(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|-]/g, '\\$&');
}
