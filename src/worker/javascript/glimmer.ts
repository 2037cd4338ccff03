/** Ember's `.gjs` and `.gts` files are JavaScript and TypeScript with `<template>` tags in them. */

const TEMPLATE = /<template(?:\s[^>]*)?>[\s\S]*?<\/template>/.source;
const COMMENT_OR_STRING = /\/\/.*|\/\*[\s\S]*?\*\/|'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|`(?:\\[\s\S]|[^`\\])*`/
  .source;
const PIECES = new RegExp(`${TEMPLATE}|${COMMENT_OR_STRING}`, 'g');
/** The head of a mustache, a subexpression, a component or a positional argument. */
const NAME = /(?<=\{\{[#~]?|[(<=\s])(?<!<\/)[A-Za-z_$][\w$]*(?=[\s.)}/>])/g;
const RESERVED =
  /^(?:await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends|finally|for|function|if|import|in|instanceof|let|new|return|super|switch|throw|try|typeof|var|void|while|with|yield|as|async|satisfies)$/;

/**
 * Replaces each template by `[a | b | 0]` of the same length and lines, which is valid both as an expression and as
 * a member of a class. It keeps the names that the template may take from the code around it.
 */
export function maskTemplates(text: string): string {
  const inCode = new Set(text.replace(PIECES, ' ').match(/[\w$]+/g));
  return text.replace(PIECES, (piece) => {
    if (!piece.startsWith('<')) return piece;
    const masked = piece.replace(/[^\n]/g, ' ').split('');
    for (const { 0: name, index } of piece.matchAll(NAME)) {
      const end = index + name.length;
      const isUsable = index > 1 && piece[end] !== '\n' && inCode.has(name) && !RESERVED.test(name);
      if (isUsable) masked.splice(index, name.length + 1, ...`${name}|`);
    }
    return `[${masked.slice(1, -2).join('')}0]`;
  });
}
