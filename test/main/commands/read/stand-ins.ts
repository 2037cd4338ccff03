import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { uselessWith } from '../../../support/cli.js';
import { makeRepo } from '../../../support/repo.js';

const STAND_IN = fileURLToPath(new URL('stand-in.cjs', import.meta.url));

export function read(rating = 10, verdict = 'keep', more = {}) {
  return {
    rating,
    verdict,
    bug: 'A bug.',
    refactor: 'None.',
    symptom: 'Nothing.',
    confidence: 'high',
    notes: '',
    ...more,
  };
}

/** Scripted `claude`, `codex` and `model` programs, and a PATH on which no real one can be found. */
export function standIns(script = { '*': [{ reply: read() }] }) {
  const home = makeRepo({ 'script.json': JSON.stringify(script), 'calls/.keep': '' }, { git: false });
  const bin = join(home.root, 'bin');
  for (const name of ['claude', 'codex', 'model']) {
    home.write({ [`bin/${name}`]: `#!/bin/sh\nexec node '${STAND_IN}' '${home.root}' ${name} "$@"\n` });
    chmodSync(join(bin, name), 0o755);
  }
  symlinkSync(process.execPath, join(bin, 'node'));
  const allow = (program) => {
    const path = execFileSync('/bin/sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();
    symlinkSync(path, join(bin, program));
  };
  allow('git');
  const env = { ...process.env, PATH: bin, CODEX_HOME: home.root };

  return {
    bin,
    env,
    /** Puts one more program of this machine on that PATH. */
    allow,
    /** Runs the built CLI on that PATH. */
    useless: (cwd, ...args) => uselessWith(env, cwd, ...args),
    isHanging: () => existsSync(join(home.root, 'hanging')),
    /** By file, and then in order. */
    calls() {
      const logs = readdirSync(join(home.root, 'calls')).filter((name) => name.endsWith('.json'));
      return logs.sort().map((name) => JSON.parse(readFileSync(join(home.root, 'calls', name), 'utf8')));
    },
  };
}
