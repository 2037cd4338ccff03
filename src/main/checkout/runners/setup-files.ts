/** What a runner's setup files load, and what they demand of every test. */
import { posix } from 'node:path';
import type * as t from '@babel/types';
import type { Checkout } from '../checkout.js';
import { isTestPath } from '../test-paths.js';
import { moduleAt, parseModule } from './config-module.js';

const HOOK = /^(?:\w+\.)?(?:before|after)Each$/;
const COUNTS = /^(?:[^/\n]|\/(?![/*]))*\bexpect\s*\.\s*hasAssertions\b/m;

interface Setup {
  /** The setup files, and the test code that they import. */
  files: string[];
  /** A hook fails each test in which no assertion ran. */
  countsAssertions: boolean;
}

export function readSetup(checkout: Checkout, named: string[]): Setup {
  const files = new Set(named);
  let countsAssertions = false;
  for (const path of files) {
    const { program, text = '' } = parseModule(checkout, path) ?? {};
    const sourceOf = (node: t.Node): string => text.slice(node.start ?? 0, node.end ?? 0);
    for (const statement of program?.body ?? []) {
      const call =
        statement.type === 'ExpressionStatement' && statement.expression.type === 'CallExpression'
          ? statement.expression
          : undefined;
      const callee = call ? sourceOf(call.callee) : '';
      countsAssertions ||= HOOK.test(callee) && COUNTS.test(sourceOf(statement));
      const loaded =
        statement.type === 'ImportDeclaration' ? statement.source : callee === 'require' && call?.arguments[0];
      const specifier = loaded && loaded.type === 'StringLiteral' ? loaded.value : '';
      const imported = specifier.startsWith('.') && moduleAt(checkout, posix.join(posix.dirname(path), specifier));
      // A setup file often loads the application, which is not read any further.
      if (imported && (isTestPath(imported) || (named.includes(path) && isBeside(imported, path)))) files.add(imported);
    }
  }
  return { files: [...files], countsAssertions };
}

function isBeside(file: string, other: string): boolean {
  return posix.dirname(file) === posix.dirname(other) && !/(?:^|\/)(?:src|lib)$/.test(posix.dirname(file));
}
