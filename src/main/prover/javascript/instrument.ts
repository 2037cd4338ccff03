/**
 * Puts every fault of a JavaScript or TypeScript file behind a switch, by inserting text. Nothing is printed from the
 * tree, so the project's own compiler sees the code as it was written.
 */
import { type ParserPlugin, parse } from '@babel/parser';
import type { BlockStatement, ExpressionStatement, Function as FunctionNode, Node } from '@babel/types';
import { type Described, KIND, KINDS, SWITCH } from '../plugins/protocol.js';
import { changesOf } from './changes.js';

/** A fault's place. Its description is made only if a report needs it. */
export interface Edit extends Pick<Described, 'owner' | 'whole'> {
  id: number;
  start: number;
  end: number;
  replacement: string;
  wording: 'returns' | 'empty' | 'always' | 'skipped' | 'becomes';
}

const ASK = '__useless';
/** A test that rightly expects `undefined` survives an emptied function, so each is also made to return this. */
const JUNK = '"useless"';
/** Hoisted, for modules that import each other. In a process without the switch, every fault is off. */
const FOOTER = `\n;var ${ASK}Switch; function ${ASK}(id) { return (${ASK}Switch || (${ASK}Switch = globalThis.${SWITCH}) || function () { return false; })(id); }\n`;

/** Types, and code that compilers and bundlers read as it is written. */
const UNTOUCHED_KEY =
  /^(?:loc|extra|directives|decorators|source|typeAnnotation|returnType|(?:super)?[tT]ype(?:Parameters|Arguments)|implements|predicate)$/;
const UNTOUCHED_NODE =
  /^(?:TS(?:Interface|TypeAlias|Enum|ImportEquals)Declaration|TSDeclare|TSIndexSignature|Declare|Interface|TypeAlias|OpaqueType|Enum|Import|ExportAll|ExportSpecifier|TaggedTemplate)/;
const UNTOUCHED_CALL = /^(?:require\b|import\b|Symbol\b|Object\.defineProperty\(\s*exports\b)/;
const FUNCTION = /^(?:Function(?:Declaration|Expression)|ArrowFunctionExpression|(?:Object|Class|ClassPrivate)Method)$/;

/** Null if the file cannot be parsed. `count` is the number of faults in earlier files. */
export function instrument(source: string, path: string, count: number): { code: string; edits: Edit[] } | null {
  const program = parseProgram(source, path);
  if (!program) return null;
  const isTyped = /\.[cm]?tsx?$/i.test(path);
  const walker = new Walker(source, /([^/.]+)(?:\/index)?\.[^/]+$/.exec(path)?.[1] ?? '', isTyped, count);
  try {
    walker.visit(program, program, { owner: '', inFunction: false });
  } catch (error) {
    if (error instanceof RangeError) return null;
    throw error;
  }
  if (walker.edits.length === 0) return { code: source, edits: [] };
  const code = walker.render() + FOOTER;
  return { code: isTyped ? code.replace(/^\uFEFF?(?:#!.*\r?\n)?/, '$&// @ts-nocheck\n') : code, edits: walker.edits };
}

function parseProgram(source: string, path: string): Node | null {
  const typed: ParserPlugin[] = /x$/i.test(path) ? ['typescript', 'jsx'] : ['typescript'];
  const syntaxes: ParserPlugin[][] = /\.[cm]?tsx?$/i.test(path) ? [typed] : [['jsx'], ['jsx', 'flow']];
  for (const plugins of syntaxes) {
    try {
      return parse(source, {
        sourceType: 'unambiguous',
        plugins: [...plugins, 'decorators-legacy', 'decoratorAutoAccessors', 'deprecatedImportAssert'],
        allowReturnOutsideFunction: true,
        attachComment: false,
        errorRecovery: true,
      }).program;
    } catch {
      // The next syntax may fit.
    }
  }
  return null;
}

interface Scope {
  owner: string;
  inFunction: boolean;
}

/** Text to insert. At one position, what closes comes before what opens, and brackets nest by `order`. */
interface Insertion {
  at: number;
  order: number;
  text: string;
}

class Walker {
  readonly edits: Edit[] = [];
  private readonly insertions: Insertion[] = [];
  private readonly opensAt = new Set<number>();
  private wraps = 0;
  /** The next fault is the outermost one of a top-level variable. */
  private wantsWhole = false;

  constructor(
    private readonly source: string,
    private readonly moduleName: string,
    private readonly isTyped: boolean,
    private readonly count: number,
  ) {}

  render(): string {
    let [code, from] = ['', 0];
    for (const { at, text } of this.insertions.sort((a, b) => a.at - b.at || a.order - b.order)) {
      code += this.source.slice(from, at) + text;
      from = at;
    }
    return code + this.source.slice(from);
  }

  visit(node: Node, parent: Node, scope: Scope): void {
    if (UNTOUCHED_NODE.test(node.type) || ('declare' in node && node.declare)) return;
    if (node.type === 'CallExpression' && UNTOUCHED_CALL.test(this.textOf(node).slice(0, 40))) return;
    if (node.type === 'NewExpression' && /import\.meta\.url\s*,?\s*\)$/.test(this.textOf(node).slice(-40))) return;
    if (FUNCTION.test(node.type)) this.visitFunction(node as FunctionNode, parent, scope);
    else if (node.type === 'ExpressionStatement') this.visitStatement(node, scope);
    else if (node.type === 'VariableDeclarator' && !scope.inFunction) {
      this.wantsWhole = true;
      this.visitChildren(node, { ...scope, owner: this.nameOf(node.id) });
      this.wantsWhole = false;
    } else if (node.type === 'ClassDeclaration' && node.id) this.visitChildren(node, { ...scope, owner: node.id.name });
    else {
      if (node.type === 'BlockStatement') this.addBlock(node, parent, scope);
      else if (this.canWrap(node, parent, scope)) this.addChanges(node, parent, scope);
      this.visitChildren(node, scope);
    }
  }

  private visitChildren(node: Node, scope: Scope): void {
    for (const key in node) {
      const value = node[key as keyof Node] as unknown;
      if (typeof value !== 'object' || value === null || UNTOUCHED_KEY.test(key)) continue;
      if (key === 'key' && !('computed' in node && node.computed)) continue;
      for (const child of Array.isArray(value) ? value : [value]) if (child?.type) this.visit(child, node, scope);
    }
  }

  private visitFunction(node: FunctionNode, parent: Node, outer: Scope): void {
    const isConstructor = node.type === 'ClassMethod' && node.kind === 'constructor';
    const name = isConstructor ? outer.owner : this.functionName(node, parent);
    const owner = name || outer.owner;
    const { body } = node;
    if (body.type === 'BlockStatement') this.addEarlyReturns(node, body, name, owner);
    else {
      const wording = name ? 'returns' : 'becomes';
      const nothing = this.add(body, { replacement: 'undefined', wording, owner }, KIND.entry);
      const junk = this.add(body, { replacement: JUNK, wording, owner }, KIND.extra);
      this.wrap(body, `(${nothing} ? ${this.untyped('void 0')} : ${junk} ? ${this.untyped(JUNK)} : (`, '))');
    }
    this.visitChildren(node, { owner, inFunction: true });
  }

  private addEarlyReturns(node: FunctionNode, body: BlockStatement, name: string, owner: string): void {
    const kind = 'kind' in node ? node.kind : null;
    // Nothing may come before `super()`, and `'use strict'` must stay first.
    const callsSuper = kind === 'constructor' && /\bsuper\s*\(/.test(this.textOf(body));
    const after = callsSuper ? body.body.find(isSuperCall) : body.directives.at(-1);
    const start = after?.end ?? (body.start as number) + 1;
    const rest = body.body.filter((statement) => (statement.start as number) >= start);
    if (rest.length === 0 || (callsSuper && !after)) return;

    const mayReturn = kind !== 'constructor' && kind !== 'set';
    const returns = mayReturn && /\breturn\b[ \t]*[^\s;}]/.test(this.textOf(body));
    const place = { start: rest[0]?.start, end: rest.at(-1)?.end };
    const wording = !name ? 'skipped' : returns ? 'returns' : 'empty';
    const nothing = this.add(place, { replacement: '', wording, owner }, KIND.entry);
    let code = `;if (${nothing}) return ${mayReturn ? this.untyped('void 0') : ''};`;
    if (returns) {
      const junk = this.add(
        place,
        { replacement: `return ${JUNK};`, wording: name ? 'returns' : 'becomes', owner },
        KIND.extra,
      );
      code += `if (${junk}) return ${this.untyped(JUNK)};`;
    }
    this.wrap({ start, end: body.end }, code, '');
  }

  private functionName(node: FunctionNode, parent: Node): string {
    if ('key' in node) return this.nameOf(node.key);
    if ('id' in node && node.id) return node.id.name;
    if (parent.type === 'ExportDefaultDeclaration') return this.moduleName;
    if (parent.type === 'VariableDeclarator') return this.nameOf(parent.id);
    if (parent.type === 'AssignmentExpression') return this.nameOf(parent.left);
    return 'key' in parent && parent.key ? this.nameOf(parent.key as Node) : '';
  }

  private nameOf(node: Node): string {
    if (node.type === 'MemberExpression' && !node.computed) return this.nameOf(node.property);
    return node.type === 'Identifier' ? node.name : node.type === 'PrivateName' ? this.textOf(node) : '';
  }

  private visitStatement(node: ExpressionStatement, scope: Scope): void {
    if (isSuperCall(node)) return void this.visitChildren(node.expression, scope);
    const { expression } = node;
    const { type } = expression.type === 'AwaitExpression' ? expression.argument : expression;
    const kind = /Call/.test(type) ? KIND.ordinary : type === 'AssignmentExpression' ? KIND.extra : null;
    if (scope.inFunction && kind !== null) {
      const ask = this.add(node, { replacement: '', wording: 'skipped', owner: scope.owner }, kind);
      this.wrap(node, `{if (!${ask}) `, '}');
      return void this.visitChildren(node, scope);
    }
    // As in `exports.limit = 5`.
    const exported = expression.type === 'AssignmentExpression' ? this.nameOf(expression.left) : '';
    const order = ++this.wraps;
    this.wantsWhole = exported !== '';
    this.visitChildren(node, exported ? { ...scope, owner: exported } : scope);
    this.wantsWhole = false;
    // Without a semicolon, the line above would take a leading bracket for a call.
    if (this.opensAt.has(node.start as number)) this.wrap(node, '{', '}', order);
  }

  private addBlock(node: BlockStatement, parent: Node, { owner }: Scope): void {
    const place = { start: node.body[0]?.start, end: node.body.at(-1)?.end };
    if (node.body.length === 0 || FUNCTION.test(parent.type)) return;
    const ask = this.add(place, { replacement: '', wording: 'skipped', owner }, KIND.ordinary);
    this.wrap({ start: (node.start as number) + 1, end: (node.end as number) - 1 }, `if (!${ask}) {`, '}');
  }

  /** Brackets would end an optional chain early, lose a method's `this`, or not be allowed at all. */
  private canWrap(node: Node, parent: Node, { inFunction }: Scope): boolean {
    if (parent.type === 'JSXAttribute') return false;
    // Node finds the named exports of a CommonJS module by reading this very object.
    if (!inFunction && parent.type === 'AssignmentExpression' && this.textOf(parent.left) === 'module.exports') {
      return false;
    }
    if (!node.type.startsWith('Optional')) return true;
    const isLink = ('object' in parent && parent.object === node) || ('callee' in parent && parent.callee === node);
    return !isLink && parent.type !== 'TSNonNullExpression' && !('operator' in parent && parent.operator === 'delete');
  }

  private addChanges(node: Node, parent: Node, { owner }: Scope): void {
    // Only a literal may stand before `as const`, so the switch goes around both.
    if (this.isConstAssertion(parent)) return;
    const isAsserted = node.type === 'TSAsExpression' && this.isConstAssertion(node);
    const changed = isAsserted ? node.expression : node;
    const arms = changesOf(changed, parent, this.source).map(({ text, code = text, isConstant, isExtra }) => {
      const wording = isConstant ? 'always' : 'becomes';
      const ask = this.add(changed, { replacement: text, wording, owner }, isExtra ? KIND.extra : KIND.ordinary);
      return `${ask} ? ${this.untyped(code)} : `;
    });
    if (arms.length > 0) this.wrap(node, `(${arms.join('')}(`, '))');
  }

  private isConstAssertion(node: Node): boolean {
    return node.type === 'TSAsExpression' && this.textOf(node.typeAnnotation) === 'const';
  }

  /** `never` leaves inferred types as they were, for runners that check the types of the tests. */
  private untyped(code: string): string {
    return this.isTyped ? `((${code}) as never)` : `(${code})`;
  }

  /** Returns the code that asks whether the new fault is on. */
  private add(place: Place, edit: Pick<Edit, 'replacement' | 'wording' | 'owner'>, kind: number): string {
    const id = (this.count + this.edits.length + 1) * KINDS + kind;
    const whole = this.wantsWhole || (kind === KIND.entry && /returns|empty/.test(edit.wording));
    this.edits.push({ id, start: place.start as number, end: place.end as number, whole, ...edit });
    this.wantsWhole = false;
    return `${ASK}(${id})`;
  }

  private wrap({ start, end }: Place, before: string, after: string, order = ++this.wraps): void {
    this.opensAt.add(start as number);
    this.insertions.push(
      { at: start as number, order, text: before },
      { at: end as number, order: -order, text: after },
    );
  }

  private textOf({ start, end }: Place): string {
    return this.source.slice(start as number, end as number);
  }
}

type Place = Pick<Node, 'start' | 'end'>;

function isSuperCall(node: Node): boolean {
  const call = node.type === 'ExpressionStatement' ? node.expression : null;
  return call?.type === 'CallExpression' && call.callee.type === 'Super';
}

export function describeEdit(edit: Edit, source: string, file: string): Described {
  const { start, end, replacement, owner, whole } = edit;
  const lineStart = source.lastIndexOf('\n', start - 1) + 1;
  const lineEnd = source.indexOf('\n', end) < 0 ? source.length : source.indexOf('\n', end);
  const linesOf = (text: string) => (text.trim() === '' ? [] : text.replace(/^\uFEFF|\r/g, '').split('\n'));
  const original = short(source.slice(start, end));
  const change = {
    returns: `\`${owner}()\` returns ${replacement.includes(JUNK) ? JUNK : 'undefined'}`,
    empty: `\`${owner}()\` does nothing`,
    always: `\`${original}\` is always ${replacement}`,
    skipped: `\`${original}\` is skipped`,
    becomes: contrasted(source.slice(start, end), replacement),
  }[edit.wording];
  return {
    file,
    line: source.slice(0, start).split('\n').length,
    change,
    before: linesOf(source.slice(lineStart, lineEnd)),
    after: linesOf(source.slice(lineStart, start) + replacement + source.slice(end, lineEnd)),
    owner,
    whole,
  };
}

const LONGEST_QUOTE = 60;

function short(code: string): string {
  const text = code.replace(/\s+/g, ' ').replace(/;$/, '');
  return text.length <= LONGEST_QUOTE ? text : `${text.slice(0, LONGEST_QUOTE - 1)}…`;
}

/** Leaves out a long common start, so that the difference is not what gets cut off. */
function contrasted(original: string, replacement: string): string {
  const [before = '', after = ''] = [original, replacement].map((code) => code.replace(/\s+/g, ' '));
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  const isCutOff = Math.max(before.length, after.length) > LONGEST_QUOTE && common > LONGEST_QUOTE - 10;
  const quote = (code: string) => short(isCutOff ? `…${code.slice(common - LONGEST_QUOTE / 2)}` : code);
  return `\`${quote(before)}\` becomes \`${quote(after)}\``;
}
