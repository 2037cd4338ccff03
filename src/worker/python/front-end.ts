import type { FrontEnd } from '../facts.js';

export const python: FrontEnd = {
  extensions: [],
  prepare: async () => undefined,
  extract: () => {
    throw new Error('not read yet');
  },
};
