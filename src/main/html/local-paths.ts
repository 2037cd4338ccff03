import { homedir } from 'node:os';
import { dirname, parse } from 'node:path';

/** The folders of an absolute path, on any system or in a file URL. */
const FOLDERS = /(?<=^|[\s'"(=])(?:file:\/\/)?(?:[A-Za-z]:)?[\\/](?:[^\s\\/'"]+[\\/])+/g;

/** A page is passed on, so a message in it keeps only the last name of any path of this machine. */
export function withoutLocalPaths(message: string, root: string): string {
  // These may hold spaces, at which the pattern would stop.
  const known = [dirname(root), process.cwd(), homedir()].filter((folder) => folder !== parse(folder).root);
  const longestFirst = known.sort((a, b) => b.length - a.length);
  return longestFirst.reduce((text, folder) => text.replaceAll(folder, '/…'), message).replace(FOLDERS, '…/');
}
