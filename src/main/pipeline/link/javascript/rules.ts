import type { Checkout } from '../../../checkout/checkout.js';
import { runnerRulesFor } from '../../../checkout/runners/runner-rules.js';
import type { LinkRules } from '../rules.js';
import { findNamesake } from './namesake.js';
import { ImportResolver } from './resolver.js';

export function javascriptRules(checkout: Checkout): LinkRules {
  const resolver = new ImportResolver(checkout);
  return {
    resolve: (from, specifier) => resolver.resolve(from, specifier),
    namesake: (test, imported) => findNamesake(test, imported, checkout),
    companions(from) {
      const setup = runnerRulesFor(checkout, from)?.setupFilesOf?.(from);
      return setup?.length ? setup : undefined;
    },
  };
}
