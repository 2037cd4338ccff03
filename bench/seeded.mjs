import { createHash } from 'node:crypto';

/** Gives a function that turns any key into a number, the same one for the same seed. */
export function drawing(seed) {
  return (...key) =>
    createHash('sha256')
      .update([seed, ...key].join('\0'))
      .digest()
      .readUInt32BE();
}
