/** Continues "the checkout …" when it is not at the commit that a manifest pins, which may be abbreviated. */
export function departureFromPin(commit: string | null, pin: string | null | undefined): string | null {
  if (!pin || commit?.startsWith(pin)) return null;
  return `is at ${commit?.slice(0, 12) ?? 'no commit'}, not at the pinned commit ${pin.slice(0, 12)}`;
}
