const PERCENT_OFF = { SPRING: 10, STAFF: 25 };

export function discounted(cents, code) {
  return Math.round((cents * (100 - (PERCENT_OFF[code] ?? 0))) / 100);
}
