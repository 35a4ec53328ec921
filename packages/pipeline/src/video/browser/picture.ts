import type { VideoSample } from 'mediabunny';

function square(side: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(side, side).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error('this browser gave no canvas to draw its frames on.');
  return context;
}

function withoutAlpha(rgba: Uint8ClampedArray): Uint8Array {
  const rgb = new Uint8Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4, to += 3) {
    rgb[to] = rgba[from];
    rgb[to + 1] = rgba[from + 1];
    rgb[to + 2] = rgba[from + 2];
  }
  return rgb;
}

/**
 * Gives a function from a decoded picture to its centre, upright, as `size · size · 3` RGB bytes. It shrinks by halves:
 * in one go, a canvas passes over most pixels whatever its `imageSmoothingQuality`, and fine detail turns into noise.
 */
export function pictureReader(size: number): (sample: VideoSample) => Uint8Array {
  // Each is twice as wide as the one before.
  const canvases = [square(size)];
  return (sample) => {
    const halvings = Math.max(0, Math.round(Math.log2(Math.min(sample.displayWidth, sample.displayHeight) / size)));
    while (canvases.length <= halvings) canvases.push(square(size << canvases.length));
    sample.drawWithFit(canvases[halvings], { fit: 'cover' });
    for (let at = halvings - 1; at >= 0; at--)
      canvases[at].drawImage(canvases[at + 1].canvas, 0, 0, size << at, size << at);
    return withoutAlpha(canvases[0].getImageData(0, 0, size, size).data);
  };
}
