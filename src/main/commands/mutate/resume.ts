/** What `--resume` says when it cannot go on from an earlier run. */
import { InputError } from '../../../shared/errors.js';
import { warn } from '../../output/print.js';

export function warnOfFreshStart(): void {
  warn('there is nothing to resume, so this run starts from the first mutant.');
}

export function cannotResume(changed: string): InputError {
  return new InputError(
    `cannot resume: ${changed} changed since the interrupted run. Leave out --resume to start again.`,
  );
}
