export const MODULUS = 2 ** 31 - 1;

/** Whole numbers from 0 to below `limit`, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48271) % MODULUS;
    return state % limit;
  };
}
