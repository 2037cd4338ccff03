/** Separates a clone URL from its secrets: the user name, password, query and fragment. */

interface Reading {
  /** What precedes the `@` before the host; null if there is none. */
  userinfo: string | null;
  /** From the host on. */
  address: string;
}

const SCHEME = /^[a-z][a-z\d+.-]*:\/\//i;
const HOST = /^(\[[\da-f:.]+\]|[\p{L}\d_][\p{L}\d_.-]*)(?::\d+)?(?=[/?#]|$)/iu;
/** Unlike a single word, these are hardly ever part of a password. */
const QUALIFIED_HOST = /^(?:\[|localhost(?![\w-])|[^/?#:]+\.[^/?#:])/i;
/** Git's `user@host:path`. It has no place for a password, but people write one. */
const SCP_LIKE = /^(?:([^@:/]+)(:.*)?@)?([^@:/]{2,}:.*)$/s;

/** Shorter parts of a secret would match ordinary words and numbers in a message. */
const SHORTEST_SECRET = 3;

/** For whatever is stored or shown. The user name of an ssh URL stays: it is an account, such as `git`. */
export function withoutCredentials(url: string): string {
  const scheme = SCHEME.exec(url)?.[0];
  if (scheme === undefined) {
    const [, user, , address] = SCP_LIKE.exec(url) ?? [];
    return address === undefined ? url : (user ? `${user}@` : '') + withoutQuery(address);
  }
  const rest = url.slice(scheme.length);
  if (/^file:\/\/\//i.test(url)) return withoutQuery(url);
  const reading = read(rest);
  if (!reading) return `${scheme}…`;
  const account = /^ssh:/i.test(scheme) && reading.userinfo?.replace(/:.*/s, '');
  return scheme + (account ? `${account}@` : '') + withoutQuery(reading.address);
}

/** False if it is unclear where the password ends, so that a guess could send it to the wrong host. */
export function hasClearHost(url: string): boolean {
  return !SCHEME.test(url) || /^file:/i.test(url) || read(url.replace(SCHEME, '')) !== null;
}

/** As git needs it. Over HTTP it takes a `/` or `@` in a password only percent-encoded, and no fragment. */
export function forTransport(url: string): string {
  const scheme = /^https?:\/\//i.exec(url)?.[0];
  const reading = scheme && read(url.slice(scheme.length));
  if (!reading) return url;
  const encode = (part: string) => part.replace(/%(?![\da-f]{2})|[^\w.~%-]/giu, encodeURIComponent);
  const userinfo = reading.userinfo?.split(/:(.*)/s, 2).map(encode).join(':');
  return scheme + (userinfo ? `${userinfo}@` : '') + reading.address.replace(/#.*/s, '');
}

/** Removes the secrets of `url` from a message. Git, curl and ssh each quote other parts of a URL, in other spellings. */
export function redact(message: string, url: string): string {
  const shown = withoutCredentials(url);
  if (shown === url) return message;
  const spellings = [url, forTransport(url)];
  const open = new Set(partsOf(shown));
  const secrets = spellings
    .flatMap((spelling) => [spelling, decoded(spelling)])
    .flatMap(partsOf)
    .filter((part) => part.length >= SHORTEST_SECRET && !open.has(part))
    .sort((a, b) => b.length - a.length)
    .map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const secret = new RegExp(`(?<![\\p{L}\\d])(?:${secrets.join('|') || '(?!)'})(?![\\p{L}\\d])`, 'giu');
  return spellings
    .reduce((text, spelling) => text.replaceAll(spelling, () => shown), message)
    .replace(/(?<=')\w+:\/\/.*(?=')/g, withoutCredentials)
    .replace(secret, '…');
}

/** Equal for the ways to write one remote: over https or ssh, with or without `.git`, as a path or a file URL. */
export function remoteKey(url: string): string {
  const bare = withoutCredentials(url);
  const address = SCHEME.test(bare)
    ? decoded(bare.replace(SCHEME, '').replace(/^[^/]*@/, '')).replace(/^([^/]*):(?:22|80|443)(?=\/)/, '$1')
    : (SCP_LIKE.exec(bare)?.[3]?.replace(/:\/?/, '/') ?? bare);
  return address.replace(/^[^/]*/, (host) => host.toLowerCase()).replace(/\/*(?:\.git)?\/*$/, '');
}

/** A password may hold any character unencoded, so each `@` is tried as its end. Null unless one reading stands out. */
function read(rest: string): Reading | null {
  const authority = rest.search(/[/?#]|$/);
  const splitAt = (at: number): Reading => ({
    userinfo: at < 0 ? null : rest.slice(0, at),
    address: rest.slice(at + 1),
  });
  const later = [...rest.matchAll(/@(?=[^/?#@]+\/)/g)]
    .filter(({ index }) => index > authority)
    .map(({ index }) => splitAt(index))
    // `host/@scope/name`
    .filter(({ userinfo }) => !/^[^:]*\/$/.test(userinfo ?? ''));
  const possible = [splitAt(rest.lastIndexOf('@', authority)), ...later].filter(({ address }) => HOST.test(address));
  const qualified = possible.filter(({ address }) => QUALIFIED_HOST.test(address));
  const [first = null, ...others] = qualified.length > 0 ? qualified : possible;
  const mayBePassword = ({ userinfo }: Reading) => /:/.test(userinfo ?? '') && !/\/$|\?.*=/.test(userinfo ?? '');
  return others.some(mayBePassword) ? null : first;
}

function withoutQuery(address: string): string {
  return address.replace(/[?#].*/s, '');
}

function partsOf(url: string): string[] {
  return url.split(/[/:@?#&=\s]+/);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
