import type { Span, TargetId } from '../../shared/facts.js';
import type { SymbolTable } from '../analysis/symbol-table.js';
import { isEmpty } from './blocks.js';
import { type Declaration, inherited } from './declarations.js';
import type { SwiftFile } from './file.js';
import { spanOf } from './parse.js';
import { isTearDown, type Roles } from './tests.js';

/**
 * A test's `tearDown` may be in another extension, file or superclass. So each class defines `Class.tearDown`, which
 * leads to that of its superclass, and each test uses that of its class.
 */
export function linkTearDowns(file: SwiftFile, roles: Roles, table: SymbolTable): void {
  const local = new Map<string, TargetId[]>();
  const define = (path: string, span: Span): void => {
    const id = table.define({ ...spanOf([span]), kind: 'value', name: `${path}.tearDown` });
    local.set(path, [...(local.get(path) ?? []), id]);
  };
  const use = ({ start }: Span, path: string): void => {
    const targets = local.get(path) ?? [table.target({ kind: 'global', name: `${path}.tearDown` })];
    for (const target of targets) table.use(start, target, false);
  };

  const subclasses = file.declarations.filter(superclassOf);
  for (const type of subclasses) define(type.path, type.title);
  for (const hook of file.declarations) if (hook.owner && isTearDown(hook)) define(hook.owner.path, hook);
  for (const call of file.calls.filter(({ name }) => name === 'addTeardownBlock')) {
    const [hook] = file.declarationsAround(call.node);
    if (hook?.owner && hook.name.startsWith('setUp')) define(hook.owner.path, call);
  }
  for (const type of subclasses) use(type.title, superclassOf(type) as string);
  for (const [test, role] of roles)
    if (role === 'test' && test.owner && !isEmpty(test)) use(test.title, test.owner.path);
}

function superclassOf(type: Declaration): string | undefined {
  const [base] = type.keyword === 'class' ? inherited(type) : [];
  return base === 'XCTestCase' ? undefined : base;
}
