import type { FrameOptions } from '../contracts.js';
import type { Picture } from './probe.js';

/** Where a side of the scaled picture starts, so that it is centred. A half rounds to even, as in the filter crop. */
const centred = (inner: string, outer: string): string =>
  `'st(0,(${inner}-${outer})/2);-if(mod(ld(0),1),2*round(ld(0)/2),ld(0))'`;

/** The filters that make each picture a square of RGB, by its own shape. */
export function squareFilters({ size, height = size, fit }: FrameOptions): string[] {
  // On real footage this is within a quarter of a level, on average, of Pillow's bicubic resizing.
  if (fit === 'stretch') return [`scale=${size}:${height}:flags=bicubic+accurate_rnd+full_chroma_int`, 'format=rgb24'];
  // The filter crop cannot follow a change of shape, so the picture is laid over a square, which cuts it.
  const cover = `scale=w='max(${size},round(${size}*dar))':h='max(${size},round(${size}/dar))':flags=bicubic:eval=frame`;
  return [
    [
      'split[under][over]',
      `[under]scale=${size}:${size}:flags=neighbor,format=rgb24[square]`,
      `[over]${cover},format=rgb24,scale=iw:ih:eval=frame,format=rgba[picture]`,
      `[square][picture]overlay=x=${centred('w', 'W')}:y=${centred('h', 'H')}:format=rgb`,
    ].join(';'),
    'format=rgb24',
  ];
}

/** The filters that give square pixels, even sides and a longer side of `side`. Pictures of another shape get bars. */
export function boxFilters({ width, height }: Picture, side: number): string[] {
  const shape = width / height;
  const [across, down] = [shape, 1 / shape].map(
    (share) => 2 * Math.max(1, Math.trunc((side * Math.min(1, share)) / 2 + 1e-9)),
  );
  const shrunk = (length: number, share: string) => `'2*max(1,round(${length / 2}*min(1,${share})))'`;
  return [
    `scale=w=${shrunk(across, `dar/${shape}`)}:h=${shrunk(down, `${shape}/dar`)}:flags=bicubic:eval=frame`,
    `pad=${across}:${down}:-1:-1:eval=frame`,
    'setsar=1',
  ];
}
