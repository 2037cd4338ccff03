/** Cypress's commands, and the ones that a project or a plugin adds. */
import type { Node } from '../parse/tree.js';
import type { Call, Script } from './file.js';

/** These fail when they do not find what they look for. */
export const CYPRESS_QUERY = /^(?:get|contains|find|wait|request|readFile)$/;

/** The rest of Cypress's own commands, with `mount` from its component testing, and the methods of its spies. */
const BUILT_IN = new Set(
  `and as blur check children clear clearAllCookies clearAllLocalStorage clearAllSessionStorage clearCookie
  clearCookies clearLocalStorage click clock closest dblclick debug document each end eq exec filter first fixture
  focus focused getAllCookies getAllLocalStorage getAllSessionStorage getCookie getCookies go hash intercept invoke
  its last location log mount next nextAll nextUntil not origin parent parents parentsUntil pause press prev prevAll
  prevUntil reload rightclick root route screenshot scrollIntoView scrollTo select selectFile server session
  setCookie shadow should siblings spread spy stub submit task then tick title trigger type uncheck url viewport
  visit window within wrap writeFile on once off state`.split(/\s+/),
);

export function isCustomCommand({ callee: { from, path }, name }: Call): boolean {
  const isChain = from === 'global' && path[0] === 'cy' && !/^(?:spy|stub)$/.test(path[1] ?? '');
  return isChain && name !== 'cy' && !BUILT_IN.has(name) && !CYPRESS_QUERY.test(name);
}

/** The commands that `Cypress.Commands.add` defines with a function of the project. */
export function definedCommands(script: Script): { name: string; body: Node }[] {
  return script.calls.flatMap(({ chain, args }) => {
    const name = /^Cypress\.Commands\.(?:add|addQuery|overwrite)$/.test(chain) && script.stringOf(args[0]);
    const body = args.at(-1);
    const isOwn = body && (script.functionOf(body) || script.nameOf(body).specifier.startsWith('.'));
    return name && isOwn ? [{ name, body }] : [];
  });
}
