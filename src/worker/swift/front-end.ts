import type { FrontEnd } from '../facts.js';

export const swift: FrontEnd = {
  extensions: [],
  prepare: async () => undefined,
  extract: () => {
    throw new Error('not read yet');
  },
};
