/** An append-only record of finished work, one JSON line at a time, so that `--resume` repeats none of it. */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../shared/errors.js';
import { parseIfJson } from './read-input.js';

/** Everything that the results depend on. The keys appear in the error message when one changes. */
export type Fingerprint = Record<string, string>;

export class Journal<Entry> {
  private readonly path: string;

  /** `folder` is a working copy's `state`. Any process of the run may open the journal there. */
  constructor(private readonly folder: string) {
    this.path = join(folder, 'journal.jsonl');
  }

  /** Call once for each run. Returns the earlier run's entries, or throws if its fingerprint was different. */
  start(fingerprint: Fingerprint): Entry[] {
    const path = join(this.folder, 'fingerprint.json');
    const entries = this.entries();
    // A run that recorded nothing, such as one stopped by a failing test, has nothing that could be stale.
    if (entries.length > 0) refuseStale(existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {}, fingerprint);
    else writeFileSync(path, JSON.stringify(fingerprint));
    return entries;
  }

  entries(): Entry[] {
    const lines = existsSync(this.path) ? readFileSync(this.path, 'utf8').split('\n') : [];
    return lines.map(parseIfJson).filter((entry) => entry !== undefined) as Entry[];
  }

  add(entry: Entry): void {
    // The line break comes first, so that a line truncated by a kill does not corrupt the next one.
    appendFileSync(this.path, `\n${JSON.stringify(entry)}`);
  }
}

function refuseStale(before: Fingerprint, now: Fingerprint): void {
  const changed = Object.keys({ ...now, ...before }).find((name) => before[name] !== now[name]);
  if (changed === undefined) return;
  throw new InputError(
    `cannot resume: ${changed} changed since the interrupted run. Leave out --resume to start again.`,
  );
}
