/** Decides what to do with a folder that is already where a manifest's `url` would be cloned. */
import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { remoteKey, withoutCredentials } from '../../../shared/clone-url.js';
import { InputError } from '../../../shared/errors.js';
import { counted } from '../../output/wording.js';
import { complaintOf, settingsOf, tryGit } from '../git.js';
import { readText } from '../text.js';
import { MARK, removeSecrets, type Source } from './clone.js';
import { type CheckoutState, readState } from './state.js';

interface Existing {
  head: string | null;
  origin: string | undefined;
  config: Map<string, string>;
  /** What we last asked for and checked out. Null if someone else made the folder. */
  made: { pin: string; commit: string } | null;
}

/** `obstacle` is a whole message, with the remedy. */
type Standing = { action: 'scan' | 'move' } | { action: 'refuse'; obstacle: string; isOurs: boolean };

/** A clone without the mark is ours if its history starts with a bare checkout. That of `git clone` starts with "clone:". */
const FIRST_REFLOG_ENTRY = /^0+ ([\da-f]+) [^\t\n]*\tcheckout: moving from \S+ to (FETCH_HEAD|[\da-f]{7,})\n/;

/** Settings that start no program during a fetch or a checkout, or that `remoteGit` overrides. */
const HARMLESS_SETTING =
  /^(?:core\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol|hookspath|fsmonitor)|extensions\.(?:objectformat|refstorage)|remote\.origin\.(?:url|fetch)|(?:useless|user|branch|gc|commit)\..*|lfs\.repositoryformatversion)$/;

/** Also takes any secret out of the git config of a clone that we made. Other people's clones are never changed. */
export async function standingOf(source: Source): Promise<Standing> {
  const { root } = source;
  const refuse = (why: string, isOurs = false): Standing => ({
    action: 'refuse',
    isOurs,
    obstacle: `the checkout ${root} ${why}. Move that folder away to have it cloned again, or name it by "path" to scan it as it is.`,
  });
  if (!existsSync(join(root, '.git'))) return refuse('is not a git repository');

  const existing = await inspect(root);
  if ('complaint' in existing) return refuse(`cannot be opened by git (${existing.complaint})`);
  const { origin, made } = existing;
  if (made && origin && origin !== withoutCredentials(origin)) {
    await removeSecrets(root, origin).catch(({ message }: Error) => {
      throw new InputError(`cannot remove the credentials from the git config of ${root}: ${message}.`);
    });
  }
  const departure = departureOf(existing, source);
  if (departure === null) return { action: 'scan' };
  const hindrance = await whyNotMoved(root, existing);
  return hindrance === null ? { action: 'move' } : refuse(`${departure}, and ${hindrance}`, made !== null);
}

async function inspect(root: string): Promise<Existing | { complaint: string }> {
  const [listed, parsed] = await Promise.all([
    tryGit(root, ['config', '--local', '--list', '-z']),
    tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD']),
  ]);
  // Of a folder that it refuses, `git config` says only that it is no repository.
  if (!listed.ok) return { complaint: complaintOf(parsed.stderr ? parsed : listed) };
  return describe(root, parsed.stdout.trim() || null, settingsOf(listed));
}

/** Whether `standingOf` would have nothing to do, as far as a state shows. That saves starting git again. */
export function isAsAsked({ commit, settings }: CheckoutState, source: Source): boolean {
  const existing = describe(source.root, commit, settings);
  const { origin = '' } = existing;
  return origin === withoutCredentials(origin) && departureOf(existing, source) === null;
}

function describe(root: string, head: string | null, config: Map<string, string>): Existing {
  const [pin, commit] = [config.get(MARK.pin), config.get(MARK.commit)];
  const made = pin && commit ? { pin, commit } : madeByReflog(root);
  return { head, origin: config.get('remote.origin.url'), config, made };
}

function madeByReflog(root: string): Existing['made'] {
  const reflog = readText({ top: realpathSync.native(root) }, '.git/logs/HEAD');
  const [, commit, target] = FIRST_REFLOG_ENTRY.exec('text' in reflog ? reflog.text : '') ?? [];
  return commit && target ? { commit, pin: target.replace('FETCH_', '') } : null;
}

/** Continues "the checkout …" when it is not what the manifest asks for. */
function departureOf({ head, origin, made }: Existing, { url, commit: pin }: Source): string | null {
  const [wanted, shown] = [withoutCredentials(url), origin && withoutCredentials(origin)];
  const elsewhere = `was cloned from ${shown ?? 'no origin'}, not from ${wanted}`;
  if (made && shown !== wanted) return elsewhere;
  // A pin says what the files are, whichever mirror they came from.
  if (pin !== undefined) return departureFromPin(head, pin);
  if (made)
    return made.pin === 'HEAD' ? null : `was pinned to ${made.pin.slice(0, 12)}, which the manifest does not ask for`;
  return origin && remoteKey(origin) === remoteKey(url) ? null : elsewhere;
}

async function whyNotMoved(root: string, { head, made, config }: Existing): Promise<string | null> {
  if (!made) return 'useless did not clone it';
  if (head !== made.commit) return 'someone has committed in it or checked out another commit';
  const setting = [...config.keys()].find((key) => !HARMLESS_SETTING.test(key));
  if (setting) return `has a git setting of its own (${setting.replace(/\..*\./s, '.*.')})`;
  const state = await readState(root);
  if (!state) return 'git cannot tell whether it has edits';
  return state.edits > 0 ? `has local edits (${counted(state.edits, 'file')})` : null;
}

/** Continues "the checkout …" when it is not at the commit that a manifest pins, which may be abbreviated. */
export function departureFromPin(commit: string | null, pin: string | null | undefined): string | null {
  if (!pin || commit?.startsWith(pin)) return null;
  return `is at ${commit?.slice(0, 12) ?? 'no commit'}, not at the pinned commit ${pin.slice(0, 12)}`;
}
