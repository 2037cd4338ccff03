import type { Assertion, Observation } from '../../../shared/facts.js';

type Observing = Assertion & { observes: Observation };

/** What a test's live assertions look at, and how closely. */
export function observedFeatures(assertions: Assertion[]) {
  const all = assertions.filter((each): each is Observing => each.observes !== undefined && each.kind !== 'type');
  const share = (test: (assertion: Observing) => boolean): number => all.filter(test).length / Math.max(1, all.length);
  const telling = all.filter((assertion) => !isVague(assertion));
  const pinsMessage = all.some(({ kind, observes }) => kind === 'error' && observes.size > 0);
  const expectsFailure = share(isBareThrow) === 1 || all.some(({ observes }) => observes.errorStatus);
  return {
    expected: detailOf(all),
    exact: share(isExact),
    subjects: new Set(telling.map(({ observes }) => observes.subject)).size,
    direct: share(({ observes }) => observes.direct && !observes.shape),
    vague: Number(all.length > 0 && telling.length === 0),
    failure: Number(expectsFailure),
    pinsMessage,
  };
}

/** A second expected value says more than a longer first one, and a repeated one says nothing new. */
function detailOf(all: Observing[]): number {
  const byValue = new Map<number, number>();
  for (const assertion of all) {
    const { expected, size } = assertion.observes;
    const detail = Math.log1p(size) * (isExact(assertion) ? 1 : 0.5);
    byValue.set(expected, Math.max(detail, byValue.get(expected) ?? 0));
  }
  return [...byValue.values()].reduce((sum, detail) => sum + detail, 0);
}

function isExact({ kind, call, negated, observes }: Observing): boolean {
  const isWhole = kind === 'equal' || kind === 'snapshot' || call === 'with' || (kind === 'error' && observes.size > 0);
  return isWhole && !negated && !observes.shape;
}

function isVague(assertion: Observing): boolean {
  const { shape, absence } = assertion.observes;
  return shape || absence || isBareThrow(assertion);
}

function isBareThrow({ kind, negated, observes }: Observing): boolean {
  return kind === 'error' && !negated && observes.size === 0;
}
