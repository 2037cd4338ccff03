import type { Checkout } from '../../checkout/checkout.js';
import type { LinkRules } from '../rules.js';

export function swiftRules(_checkout: Checkout): LinkRules {
  return { resolve: () => undefined, namesake: () => undefined };
}
