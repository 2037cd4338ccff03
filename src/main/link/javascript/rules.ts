import type { Checkout } from '../../checkout/checkout.js';
import type { LinkRules } from '../rules.js';
import { findNamesake } from './namesake.js';
import { ImportResolver } from './resolver.js';

export function javascriptRules(checkout: Checkout): LinkRules {
  const resolver = new ImportResolver(checkout);
  return {
    resolve: (from, specifier) => resolver.resolve(from, specifier),
    namesake: (test, imported) => findNamesake(test, imported, checkout),
  };
}
