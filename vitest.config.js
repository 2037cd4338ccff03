import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['**/fixtures/**'],
    // The main process only waits, so it needs no core of its own.
    maxWorkers: '100%',
    // The build runs as users get it, without Vite's transforms.
    server: { deps: { external: [/\/dist\//] } },
    // Many tests start git and other programs; the limit only ends a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
