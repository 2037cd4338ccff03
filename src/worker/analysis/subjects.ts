/** Says what a test checks in place of production code, for the message of a finding. */
import type { Subject } from '../../shared/facts.js';
import { contains, firstFrom, type Range, touching } from '../../shared/ranges.js';
import type { FileFacts, Use, Variable } from './uses.js';

const MAX_SUBJECTS = 4;
const BUILDER = /mock|fake|stub|^_?(?:make|create|build|set_?up)/i;

/** The variables that a test leads to, with whether it calls each, and the ranges of code that it leads to. */
interface Reached {
  variables: ReadonlyMap<Variable, boolean>;
  ranges: ReadonlySet<Range>;
}

export function subjectsOf(reached: Reached, inBody: Use[], test: Range, facts: FileFacts): Subject[] {
  const local = localSubjectsOf(reached.variables, facts);
  // A builder of test data is the subject only if production code has a function of its name.
  const isBuilder = ({ kind, name }: Subject) => kind === 'function' && BUILDER.test(name);
  const logic = local.filter((subject) => !isBuilder(subject));
  return [...(logic.length > 0 ? logic : otherSubjectOf(reached, inBody, test, facts)), ...local.filter(isBuilder)];
}

function otherSubjectOf({ variables, ranges }: Reached, inBody: Use[], test: Range, facts: FileFacts): Subject[] {
  const isMock = ({ kind, values }: Variable): boolean =>
    kind === 'module' ||
    values.some((value) => (ranges.has(value) || contains(test, value)) && holdsMock(value, facts));
  const [mock] = [...variables].find(([variable, called]) => called && isMock(variable)) ?? [];
  if (mock) return [{ kind: 'mock', name: mock.name }];
  const [outside] = (['library', 'runtime'] as const).flatMap((kind) =>
    inBody.flatMap(({ meaning, called }) => (meaning.is === kind && called ? { kind, name: meaning.name } : [])),
  );
  if (outside?.kind === 'library') return [outside];
  if (inBody.some(({ meaning }) => meaning.is === 'logic')) return [{ kind: 'logic', name: '' }];
  return [outside ?? { kind: 'literal', name: '' }];
}

/** The functions and classes of the test file that are called, largest first, without those that assert or make mocks. */
export function localSubjectsOf(variables: Reached['variables'], facts: FileFacts): Subject[] {
  const asserts = (value: Range) =>
    touching(facts.checks, value).some(({ assertion }) => assertion.kind !== 'implicit');
  return [...variables]
    .flatMap(([{ name, kind, values }, called]) => {
      const [value] = values;
      if (!called || !value || (kind !== 'function' && kind !== 'class')) return [];
      const isSupport = asserts(value) || (BUILDER.test(name) && holdsMock(value, facts));
      return isSupport ? [] : { kind, name, value };
    })
    .sort((a, b) => b.value.end - b.value.start - (a.value.end - a.value.start))
    .slice(0, MAX_SUBJECTS)
    .map(({ kind, name, value }) => ({ kind, name, line: facts.source.lineAt(value.start) }));
}

function holdsMock({ start, end }: Range, { mocks }: FileFacts): boolean {
  return firstFrom(mocks, start) < firstFrom(mocks, end);
}
