import { InputError } from '../shared/errors.js';
import type { FrontEnd } from '../shared/facts.js';
import { csharp } from './csharp/front-end.js';
import { javascript } from './javascript/front-end.js';
import { python } from './python/front-end.js';
import { swift } from './swift/front-end.js';

export const FRONT_ENDS: FrontEnd[] = [javascript, python, csharp, swift];

export function frontEndFor(file: string): FrontEnd {
  const extension = file.slice(file.lastIndexOf('.') + 1).toLowerCase();
  const frontEnd = FRONT_ENDS.find(({ extensions }) => extensions.includes(extension));
  if (!frontEnd) throw new InputError(`${file} is not in a language that useless reads`);
  return frontEnd;
}
