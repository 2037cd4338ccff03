import type { Checkout } from '../../../checkout/checkout.js';
import type { LinkRules } from '../rules.js';
import { Conftests } from './conftests.js';
import { findNamesake } from './namesake.js';
import { ImportResolver } from './resolver.js';

export function pythonRules(checkout: Checkout): LinkRules {
  const resolver = new ImportResolver(checkout);
  const conftests = new Conftests(checkout, resolver);
  return {
    resolve: (from, specifier) => resolver.resolve(from, specifier),
    namesake: (test, imported) => findNamesake(test, imported, checkout, resolver),
    companions: (from) => conftests.above(from),
  };
}
