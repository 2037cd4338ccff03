import type { FrontEnd } from '../facts.js';

export const csharp: FrontEnd = {
  extensions: [],
  prepare: async () => undefined,
  extract: () => {
    throw new Error('not read yet');
  },
};
