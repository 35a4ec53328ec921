// An encoder that a test and its child processes share. A query is a colour, such as "255 0 0", or else it is black.
const vectorOf = ([r, g, b]) => Float32Array.of(r - 128, g - 128, b - 128);

export const rgbEncoder = (onFrames = async () => {}) => ({
  id: 'rgb',
  dim: 3,
  size: 16,
  step: 1,
  calibration: { midpoint: 0.8, slope: 30 },
  encode: async (texts) => texts.map((text) => ({ sentence: vectorOf(text.match(/\d+/g) ?? [0, 0, 0]) })),
  async encodeFrames(frames) {
    await onFrames();
    return frames.map(vectorOf);
  },
});
