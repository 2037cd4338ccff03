/** Swift as the rules see it. Its parser only nests brackets, so runs of tokens are given the other grammars' types here. */
import { type Constant, type Readers, View } from '../analysis/view.js';
import { IndexedTree, type Node as TreeNode } from '../parse/tree.js';
import { isType, isVariable } from './declarations.js';
import type { SwiftFile } from './file.js';
import { type Node, spelling } from './parse.js';
import { isLabel, isSignature, type Statement } from './statements.js';
import { argumentsOf, bare, isBinary, isLiteral, numberOf, stringOf } from './syntax.js';

interface Run extends TreeNode {
  tokens: Node[];
}

const COMPARES = /^(?:[=!]==?|[<>]=?)$/;
/** From the loosest to the tightest. An expression with any other operator is unknown. */
const PRECEDENCE = [/^\|\|$/, /^&&$/, COMPARES, /^[-+]$/, /^\*$/];
const OPENS_STATEMENT = /^(?:if|guard|for|while|repeat|switch|do|defer|let|var|return|throw)$/;
const KEYWORDS: Record<string, string> = { true: 'true', false: 'false', nil: 'null' };
/** A longer run is unknown, which bounds the recursion. */
const MAX_TOKENS = 100;

export class SwiftTree {
  readonly view: View;
  /** By their first token. */
  readonly #runs = new Map<Node | undefined, Run[]>();
  /** Once the blocks are indexed, an expression that is read on demand leaves them alone. */
  readonly #isIndexed: boolean = false;

  constructor(private readonly file: SwiftFile) {
    const follow = (name: TreeNode) => this.nodeOf(file.valueOf((name as Run).tokens));
    this.view = new View({
      tree: new IndexedTree(this.#block(file.nodes[0] as Node), file.source),
      readers: readersOf(file, (tokens) => this.nodeOf(tokens)),
      operators: { '===': 'is', '!==': 'is not' },
      sizes: /^count$/,
      scope: {
        valueOf: follow,
        fixedValueOf: (name) => (isFixed((name as Run).tokens[0], file) ? follow(name) : undefined),
      },
    });
    this.#isIndexed = true;
  }

  nodeOf(expression: Node[]): TreeNode {
    const tokens = bare(expression);
    const known = this.#runs.get(tokens[0])?.findLast((run) => run.tokens.at(-1) === tokens.at(-1));
    if (known && known.type !== 'deferred') return known;
    return Object.assign(this.#expression(tokens), { parent: known?.parent });
  }

  /** The function or closure that has these braces. */
  functionOf(body: Node | undefined): TreeNode | undefined {
    return this.#runs.get(body)?.[0]?.parent;
  }

  /** The innermost statement around a token. */
  statementAround(token: Node): TreeNode | undefined {
    return this.#runs.get(this.file.statementsAround(token)[0]?.nodes[0])?.at(-1);
  }

  #run(type: string, tokens: Node[], children: TreeNode[] = []): Run {
    const [first] = tokens;
    const run = { type, start: first?.start ?? 0, end: tokens.at(-1)?.end ?? 0, parent: undefined, children, tokens };
    for (const child of children) child.parent = run;
    const known = this.#runs.get(first);
    if (known) known.push(run);
    else this.#runs.set(first, [run]);
    return run;
  }

  #block(group: Node): Run {
    const statements = this.file.statementsIn(group);
    const steps = statements.flatMap((statement, index) => {
      if (isReturned(statement)) return [];
      const next = statements[index + 1];
      return this.#statement(
        statement,
        next && isReturned(next) ? [...statement.nodes, ...next.nodes] : statement.nodes,
      );
    });
    return this.#run('block', [group], steps);
  }

  #statement(statement: Statement, nodes: Node[]): Run {
    const { keyword } = statement;
    const declaration = this.file.declarationAt(statement);
    if (declaration && !isVariable(declaration)) {
      const type = isType(declaration) ? 'label' : declaration.owner ? 'method' : 'function_declaration';
      return this.#run(type, nodes, declaration.body ? [this.#block(declaration.body)] : []);
    }
    if (isLabel(nodes) || nodes[0]?.kind === 'directive') return this.#run('label', nodes);
    if (isSignature(nodes)) return this.#run('other', nodes);
    const equals = nodes.findIndex(({ text }) => text === '=');
    if (declaration && equals > 1) {
      const [name, value] = [this.#expression(nodes.slice(1, 2)), this.#deferred(nodes.slice(equals + 1))];
      return this.#run('declaration', nodes, [name, value]);
    }
    if (/^(?:return|throw|break|continue)$/.test(keyword)) {
      return this.#run(`${keyword}_statement`, nodes, nodes.length > 1 ? [this.#expression(nodes.slice(1))] : []);
    }
    if (declaration || OPENS_STATEMENT.test(keyword)) return this.#control(nodes);
    return this.#run('expression_statement', nodes, [this.#deferred(nodes)]);
  }

  /** Most expressions matter only for their closures, and the rest of them is read when a rule asks. */
  #deferred(tokens: Node[]): Run {
    if (tokens[0]?.text === '{' || tokens.some(({ text }) => COMPARES.test(text))) return this.#expression(tokens);
    return this.#run('deferred', bare(tokens), this.#parts(bracesIn(tokens)));
  }

  #control(tokens: Node[]): Run {
    const keyword = tokens[0]?.text;
    const at = tokens.findIndex(({ isBody }) => isBody);
    const [head, body, rest] = [tokens.slice(1, at), tokens[at], tokens.slice(at + 2)];
    if (body && tokens.length <= MAX_TOKENS && (keyword === 'if' || keyword === 'while')) {
      const otherwise = rest[0] ? [rest[0].text === '{' ? this.#block(rest[0]) : this.#control(rest)] : [];
      return this.#run(`${keyword}_statement`, tokens, [this.#expression(head), this.#block(body), ...otherwise]);
    }
    if (body && keyword === 'for') {
      const over = this.#expression(head.slice(head.findIndex(({ text }) => text === 'in') + 1));
      return this.#run('for_statement', tokens, [over, this.#block(body)]);
    }
    if (keyword === 'do' && tokens[1]?.text === '{') {
      const handlers = tokens.flatMap((token, index) => {
        const end = token.text === 'catch' ? tokens.findIndex(({ text }, i) => i > index && text === '{') : -1;
        return end < 0
          ? []
          : this.#run('catch_clause', tokens.slice(index, end + 1), [this.#block(tokens[end] as Node)]);
      });
      return this.#run('try_statement', tokens, [this.#block(tokens[1]), ...handlers]);
    }
    const type = keyword === 'guard' ? 'guard_statement' : 'other';
    return this.#run(type, tokens, this.#parts(tokens, !/^(?:guard|switch|repeat|if)$/.test(keyword ?? '')));
  }

  #expression(written: Node[]): Run {
    const tokens = bare(written);
    const run = (type: string, ...parts: Node[][]) =>
      this.#run(type, tokens, parts.length > 0 ? parts.map((part) => this.#expression(part)) : this.#parts(tokens));
    const [first, last] = [tokens[0], tokens.at(-1)];
    if (!first || !last || tokens.length > MAX_TOKENS) return run('other');
    if (tokens.length === 1) {
      if (first.text === '{') return this.#parts(tokens)[0] as Run;
      const isWord = first.kind === 'name' && Object.hasOwn(KEYWORDS, first.text);
      const types = { name: 'identifier', string: 'string', number: 'number', group: first.text === '[' && 'array' };
      return run((isWord ? KEYWORDS[first.text] : types[first.kind as keyof typeof types]) || 'other');
    }
    const operators = tokens.filter((token) => isBinary(token) && token !== first && token !== last);
    const levels = operators.map(({ text }) => PRECEDENCE.findIndex((level) => level.test(text)));
    const isOdd = tokens.some(({ text }) => /^(?:[,:]|let|var|case|is|as|try|where|if|switch)$/.test(text));
    const loosest = Math.min(...levels);
    // A cast or a `try` binds more tightly than a comparison.
    if (loosest < 0 || (isOdd && loosest > 2) || tokens.some(({ text }) => /^(?:[,:]|case|let|if)$/.test(text))) {
      return run('other');
    }
    if (operators.length > 0) {
      const at = tokens.indexOf(operators[levels.lastIndexOf(loosest)] as Node);
      return run('binary_expression', tokens.slice(0, at), tokens.slice(at + 1));
    }
    if (first.text === '!' || first.text === '-') return run('unary_expression', tokens.slice(1));
    const isMember = tokens.length > 2 && last.kind === 'name' && last.previous?.text === '.';
    if (isMember) return run('member_expression', tokens.slice(0, -2), [last]);
    if (last.text !== '(') return run('other');
    const args = this.#run('arguments', [last], this.#parts([last]));
    return this.#run('call_expression', tokens, [this.#expression(tokens.slice(0, -1)), args]);
  }

  /** What an unknown run holds: names, strings, blocks, and the expressions between brackets. */
  #parts(tokens: Node[], bracesAreClosures = true): Run[] {
    return tokens.flatMap((token): Run | Run[] => {
      if (token.text === '{') {
        if (this.#isIndexed)
          return this.#run(
            'other',
            [token],
            stringsIn(token).map((each) => this.#expression([each])),
          );
        return bracesAreClosures ? this.#run('closure', [token], [this.#block(token)]) : this.#block(token);
      }
      if (token.kind === 'group')
        return argumentsOf(token).flatMap(({ value }) => (value[0] ? this.#expression(value) : []));
      if (tokens.length === 1) return this.#parts(token.children);
      return token.kind === 'name' || token.kind === 'string' ? this.#expression([token]) : [];
    });
  }
}

/** An expression on the line below a bare `return` is its value, and does run. */
function isReturned({ previous, nodes, keyword }: Statement): boolean {
  if (previous?.keyword !== 'return' || previous.nodes.length > 1 || nodes[0]?.previous?.text === ';') return false;
  return !OPENS_STATEMENT.test(keyword) && keyword !== 'func' && !isLabel(nodes) && nodes[0]?.kind !== 'directive';
}

function stringsIn({ children }: Node): Node[] {
  return children.flatMap((child) => (child.kind === 'string' ? child : stringsIn(child)));
}

function bracesIn(tokens: Node[], found: Node[] = []): Node[] {
  for (const token of tokens) {
    if (token.text === '{') found.push(token);
    else bracesIn(token.children, found);
  }
  return found;
}

function readersOf(file: SwiftFile, nodeOf: (tokens: Node[]) => TreeNode): Readers {
  const tokensOf = (node: TreeNode) => (node as Run).tokens;
  const bodyOf = (node: TreeNode) => node.children.at(-1) ?? node;
  const literal = (value: Constant) => value !== undefined && { value };
  return {
    literal: {
      number: (node) => literal(numberOf(tokensOf(node))),
      // Swift compares strings by meaning, so only plain ASCII can be compared by its spelling.
      string: (node) => /^"[ -[\]-~]*"$/.test(file.source.of(node)) && literal(stringOf(tokensOf(node)[0])),
    },
    new: {
      array: ({ children }) => ({ what: 'a collection', items: children }),
      'other call_expression': (node) =>
        /^(?:\[\] as \[\w+\]|\[\w+\] \(\))$/.test(spelling(tokensOf(node).slice(0, 4))) && {
          what: 'an array',
          items: [],
        },
    },
    assign: {
      declaration: (node) => {
        const [to, written] = node.children as [TreeNode, TreeNode];
        const value = nodeOf(tokensOf(written));
        const [, , colon] = tokensOf(node);
        // An annotated literal goes through its type's initialiser.
        const isConverted = colon?.text === ':' && (isLiteral(tokensOf(value)) || value.type !== 'call_expression');
        return { to, value: isConverted ? undefined : value, declares: true };
      },
    },
    guard: { guard_statement: (node) => ({ otherwise: bodyOf(node) }) },
    label: { label: () => ({}) },
    loop: { for_statement: (node) => ({ over: node.children[0], body: bodyOf(node) }) },
    function: {
      function_declaration: (node) => ({
        body: bodyOf(node),
        name: tokensOf(node)[0]?.text === 'func' ? tokensOf(node)[1]?.text : undefined,
        isHoisted: true,
      }),
      'closure method': (node) => {
        const [held] = node.parent?.type === 'declaration' ? node.parent.children : [];
        return { body: bodyOf(node), name: held?.type === 'identifier' ? file.source.of(held) : undefined };
      },
    },
  };
}

/** An annotation may turn a literal into any type, and a constant under `#if` differs between builds. */
function isFixed(name: Node | undefined, file: SwiftFile): boolean {
  const [binding] = file.lookUp(name);
  if (binding?.declaration?.keyword !== 'let' || binding.declaration.statement.directives.length > 0) return false;
  return binding.values.length === 1 && /^(?:|Bool|Int|String)$/.test(spelling(binding.type));
}
