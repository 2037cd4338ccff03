export function stockOf(count) {
  let held = 0;
  return {
    available: () => count - held,
    hold(quantity, ms) {
      held += quantity;
      setTimeout(() => (held -= quantity), ms);
    },
  };
}
