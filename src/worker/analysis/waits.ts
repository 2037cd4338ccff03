/** A shorter wait only yields to other threads and tasks. */
export const MIN_WAIT_MS = 10;
