/** Raise it when a change here alters which frames are skipped. It is part of a cached index's key. */
export const CHANGE_VERSION = 1;

// These are in levels of 0 to 255. They lie between the noise and the smallest events of generated videos.

/** A patch of any size may differ by this much, as when the exposure flickers. */
const FLICKER = 2;
/** What compression adds to that in one cell. In a wider patch it averages out. */
const COMPRESSION = 12;
/** The same for a sensor's noise, as a multiple of the measured noise. */
const NOISE_FACTOR = 6;
/** More than this is fine detail in motion, and not noise. */
const MOST_NOISE = 8;

/** The side of the widest patch, in cells. */
const WIDEST_PATCH = 16;
/** The noise is measured in every so many rows and columns. */
const NOISE_STRIDE = 4;

/** A frame as three planes, Y, Cb and Cr. A value is the mean of a cell of 2 x 2 pixels. */
export type Thumbnail = Float32Array;

/** @param frame - `[height, size, 3]` RGB bytes. */
export function thumbnailOf(frame: Uint8Array, size: number, height = size): Thumbnail {
  const area = Math.ceil(size / 2) * Math.ceil(height / 2);
  const planes = new Float32Array(3 * area);
  for (let y = 0, cell = 0; y < height; y += 2) {
    const down = y + 1 < height ? 3 * size : 0;
    for (let x = 0; x < size; x += 2, cell++) {
      const right = x + 1 < size ? 3 : 0;
      const at = 3 * (y * size + x);
      const red = meanOfCell(frame, at, right, down);
      const blue = meanOfCell(frame, at + 2, right, down);
      // ITU-R BT.601.
      const luma = 0.299 * red + 0.587 * meanOfCell(frame, at + 1, right, down) + 0.114 * blue;
      planes[cell] = luma;
      planes[area + cell] = (blue - luma) / 1.772;
      planes[2 * area + cell] = (red - luma) / 1.402;
    }
  }
  return planes;
}

function meanOfCell(frame: Uint8Array, at: number, right: number, down: number): number {
  return (frame[at] + frame[at + right] + frame[at + down] + frame[at + down + right]) / 4;
}

/** The median difference between neighbouring cells, which neither a small event nor an even change of light moves. */
function noiseOf(plane: Float32Array, side: number): number {
  const differences: number[] = [];
  for (let y = 0; y < plane.length / side; y += NOISE_STRIDE)
    for (let x = 0; x + 2 < side; x += NOISE_STRIDE)
      differences.push(Math.abs(plane[y * side + x] - plane[y * side + x + 2]));
  return Math.min(Float32Array.from(differences).sort()[differences.length >> 1] ?? 0, MOST_NOISE);
}

/** Whether the mean of any square patch, at any place, is past the limit for its width. It overwrites the plane. */
function hasChangedPatch(plane: Float32Array, side: number): boolean {
  const rows = plane.length / side;
  const allowance = COMPRESSION + NOISE_FACTOR * noiseOf(plane, side);
  for (let width = 1; width <= Math.min(WIDEST_PATCH, side, rows); width *= 2) {
    const limit = FLICKER + allowance / width;
    const right = width >> 1;
    const down = right * side;
    for (let y = 0; y + width <= rows; y++) {
      for (let at = y * side, last = at + side - width; at <= last; at++) {
        // A patch is four of those of half its width, whose means the last round left at their top left corners.
        const mean = (plane[at] + plane[at + right] + plane[at + down] + plane[at + down + right]) / 4;
        if (Math.abs(mean) > limit) return true;
        plane[at] = mean;
      }
    }
  }
  return false;
}

/**
 * Whether two frames differ by more than noise, in brightness or colour. Each patch is judged alone, so a small event is
 * not lost in the mean of the frame.
 *
 * @param size - The frames' width in pixels, if they are not square.
 */
export function hasChanged(before: Thumbnail, after: Thumbnail, size?: number): boolean {
  const area = before.length / 3;
  const side = size === undefined ? Math.sqrt(area) : Math.ceil(size / 2);
  const difference = new Float32Array(area);
  for (let start = 0; start < before.length; start += area) {
    for (let cell = 0; cell < area; cell++) difference[cell] = after[start + cell] - before[start + cell];
    if (hasChangedPatch(difference, side)) return true;
  }
  return false;
}
