import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/fixtures/**'],
    // Many tests start git and the built CLI; the limit only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
