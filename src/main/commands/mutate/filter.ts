import { InputError } from '../../../shared/errors.js';

/** `--filter`, which selects every test when it is not given. */
export function parseFilter(filter = ''): RegExp {
  try {
    return new RegExp(filter);
  } catch {
    throw new InputError(`--filter needs a regular expression, got "${filter}".`);
  }
}
