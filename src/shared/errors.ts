/** A fault in what the user gave us. Its message is one line that names the input and the next step. */
export class InputError extends Error {
  override name = 'InputError';
}
