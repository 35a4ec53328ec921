import type { Scene } from './scenes.js';

const OUTLINES = {
  circle: 'M10 1a9 9 0 0 0 0 18a9 9 0 0 0 0-18',
  square: 'M2 2h16v16H2z',
  triangle: 'M10 1l9.5 17H.5z',
};

export function Glyph({ colour, shape }: Pick<Scene, 'colour' | 'shape'>) {
  return (
    <svg class="glyph" viewBox="0 0 20 20" aria-hidden="true">
      <path d={OUTLINES[shape]} fill={`var(--${colour})`} />
    </svg>
  );
}
