/** A fault of the machine or of an encoder, which every file would meet. A search of many files stops at it. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}
