/** Where a case's checkout is. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../errors.js';
import { beside, type Case, type Manifest } from './manifest.js';

function placesFor({ root }: Case, manifest: Manifest): string[] {
  const corpus = process.env.USELESS_CORPUS;
  return [...new Set([...(corpus ? [resolve(corpus, root)] : []), beside(manifest, root)])];
}

export function findCheckout(entry: Case, manifest: Manifest): string | undefined {
  return placesFor(entry, manifest).find((place) => existsSync(place));
}

export async function obtainCheckout(entry: Case, manifest: Manifest): Promise<string> {
  const found = findCheckout(entry, manifest);
  if (found) return found;
  throw new InputError(
    `${entry.name} has no checkout at ${placesFor(entry, manifest).join(' or ')}. Set USELESS_CORPUS to the folder that holds it.`,
  );
}
