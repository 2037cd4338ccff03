/** Finds or clones the checkout of a benchmark case. */
import { resolve } from 'node:path';
import { InputError } from '../../../shared/errors.js';
import { clone, moveClone, needsCloning } from '../../checkout/clones/clone.js';
import { standingOf } from '../../checkout/clones/existing-clone.js';
import { cloneUrl, corpusFolder } from '../corpus/manifest.js';
import { beside, type Case, type Manifest } from './manifest.js';

/** The same folder as `useless corpus` would use, so that the two share their clones. */
function clonePlace({ name }: Case): string {
  return resolve(corpusFolder(), name);
}

function placesFor(entry: Case, manifest: Manifest): string[] {
  const corpus = process.env.USELESS_CORPUS;
  const places = [corpus && resolve(corpus, entry.root), beside(manifest, entry.root), entry.url && clonePlace(entry)];
  return [...new Set(places.flatMap((place) => place || []))];
}

export function findCheckout(entry: Case, manifest: Manifest): string | undefined {
  return placesFor(entry, manifest).find((place) => !needsCloning(place));
}

/** Fails early if the case has neither a checkout nor a URL to clone. */
export function checkObtainable(entry: Case, manifest: Manifest): void {
  if (entry.url || findCheckout(entry, manifest)) return;
  throw new InputError(
    `${entry.name} has no checkout at ${placesFor(entry, manifest).join(' or ')}. ` +
      'Set USELESS_CORPUS to the folder that holds it, or give the case a url to clone.',
  );
}

export async function obtainCheckout(entry: Case, manifest: Manifest, onCloning?: () => void): Promise<string> {
  const found = findCheckout(entry, manifest);
  const root = clonePlace(entry);
  if (found && (found !== root || !entry.url)) return found;
  const source = { root, url: cloneUrl(entry.url as string, manifest.path), commit: entry.commit?.toLowerCase() };
  const standing = found ? await standingOf(source) : undefined;
  if (standing?.action === 'refuse' && standing.isOurs) throw new InputError(standing.obstacle);
  // A checkout that useless did not clone is used as it is. A warning follows if it is not at the pinned commit.
  if (standing && standing.action !== 'move') return root;
  onCloning?.();
  await (found ? moveClone : clone)(source);
  return root;
}
