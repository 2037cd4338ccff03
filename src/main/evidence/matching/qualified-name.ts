/** The steps of `Shop.Outer+CartTests(1).Adds<Int32>(price: 1.5)` or `ShopTests.CartTests/adds(price:)`, without the arguments. */
export function stepsOf(name: string): string[] {
  return name
    .replace(/^([^(]+)\((?:"[^"]*"|[^"()])*\)\./, '$1.')
    .replace(/\s*[(<[].*$/s, '')
    .replace(/`\d+(?=[.+]|$)|`/g, '')
    .split(/[.+/]/)
    .filter(Boolean);
}
