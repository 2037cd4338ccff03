export const UNKNOWN = '–';

export function number(value) {
  return value.toLocaleString('en-US');
}

export function counted(count, noun, plural = `${noun}s`) {
  return `${number(count)} ${count === 1 ? noun : plural}`;
}

export function decimal(value) {
  return value?.toFixed(1) ?? UNKNOWN;
}

export function whole(value) {
  return value?.toFixed(0) ?? UNKNOWN;
}

export function percent(share) {
  if (typeof share !== 'number') return UNKNOWN;
  return share > 0 && share < 0.005 ? '<1%' : `${Math.round(100 * share)}%`;
}

export function titleOf(title) {
  return title.trim() || '(no title)';
}
