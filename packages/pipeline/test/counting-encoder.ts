import { decodeSafetensors } from '@vtg/core';

/**
 * An encoder that counts its frames. A vector changes with any pixel, and with the frame's place in its batch, so equal
 * indexes show equal frames in equal batches.
 */
export function countingEncoder(fields = {}) {
  const encoder = {
    id: 'counting',
    dim: 4,
    size: 224,
    step: 1,
    count: 0,
    encode: async (texts) => texts.map(() => ({ sentence: Float32Array.of(1, 0, 0, 0) })),
    async encodeFrames(frames) {
      encoder.count += frames.length;
      return frames.map((frame, at) => {
        const hash = frame.reduce((sum, byte) => (sum * 31 + byte) % 16_777_213, 0);
        // An encoder may use its frames up.
        frame.fill(0);
        return Float32Array.of(1, hash, at, frames.length);
      });
    },
    ...fields,
  };
  return encoder;
}

/** The steps of such an index whose frames were encoded. */
export function encodedSteps(bytes) {
  const { shape, values } = decodeSafetensors(bytes).arrays.frames;
  const row = (step) => values.subarray(step * shape[1], (step + 1) * shape[1]).join();
  return Array.from({ length: shape[0] }, (_, step) => step).filter(
    (step) => step === 0 || row(step) !== row(step - 1),
  );
}
