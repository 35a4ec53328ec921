import { VtgError } from '@vtg/metrics';
import type { VideoSample } from 'mediabunny';

function canvas(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new VtgError('SETUP', 'this browser gave no canvas to draw its frames on.');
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
 * Gives a function from a decoded picture to an upright square, as `size · size · 3` RGB bytes. It shrinks by halves:
 * in one go, a canvas passes over most pixels whatever its `imageSmoothingQuality`, and fine detail turns into noise.
 */
export function pictureReader(size: number, fit: 'stretch' | 'crop'): (sample: VideoSample) => Uint8Array {
  const canvases = new Map<string, OffscreenCanvasRenderingContext2D>();
  /** The canvas whose sides are `size` doubled so many times. */
  function doubled(across: number, down: number): OffscreenCanvasRenderingContext2D {
    const key = `${across} ${down}`;
    const context = canvases.get(key) ?? canvas(size << across, size << down);
    canvases.set(key, context);
    return context;
  }
  const halvings = (side: number): number => Math.max(0, Math.round(Math.log2(side / size)));

  return (sample) => {
    let [across, down] = [halvings(sample.displayWidth), halvings(sample.displayHeight)];
    if (fit === 'crop') across = down = Math.min(across, down);
    let context = doubled(across, down);
    sample.drawWithFit(context, { fit: fit === 'crop' ? 'cover' : 'fill' });
    while (across > 0 || down > 0) {
      [across, down] = [Math.max(0, across - 1), Math.max(0, down - 1)];
      const smaller = doubled(across, down);
      smaller.drawImage(context.canvas, 0, 0, size << across, size << down);
      context = smaller;
    }
    return withoutAlpha(context.getImageData(0, 0, size, size).data);
  };
}
