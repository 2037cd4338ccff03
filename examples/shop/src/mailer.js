export const outbox = [];

export function send(to, text) {
  outbox.push({ to, text });
}
