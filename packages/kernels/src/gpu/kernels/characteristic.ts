import type { GpuFused } from '../launcher.js';
import { sumTerms } from './column-sums.js';
import { elementwise } from './elementwise.js';

/** The cosine and the sine of an angle. WGSL's own may be off by 5e-4, and promise nothing past π. */
const CIRCLE = `
fn circle(angle: f32) -> vec2f {
  let halfTurns = round(angle * 0.318309886);
  let r = angle - halfTurns * 3.140625 - halfTurns * 9.67653590e-4;
  let s = r * r;
  let cosine = 1 - s / 2 * (1 - s / 12 * (1 - s / 30 * (1 - s / 56 * (1 - s / 90 * (1 - s / 132)))));
  let sine = r * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110)))));
  return vec2f(cosine, sine) * select(1.0, -1.0, (i32(halfTurns) & 1) == 1);
}`;

export const characteristic: GpuFused<'VtgCharacteristic'> = {
  name: 'VtgCharacteristic',
  forward(launcher, { x }, { knots, spacing }) {
    const [samples, width] = x.shape;
    return sumTerms(launcher, [2, knots, width], samples, {
      name: 'characteristic function',
      inputs: { x },
      sizes: { knots, width },
      floats: { spacing },
      declarations: `${CIRCLE}
        fn term(row: u32, column: u32) -> f32 {
          let time = f32(column / p.width % p.knots) * p.spacing;
          return circle(time * x[row * p.width + column % p.width])[column / p.width / p.knots] / f32(p.rows);
        }`,
    });
  },
  backward: (launcher, { dy, x }, { knots, spacing }) => ({
    x: () =>
      elementwise(launcher, x.shape, {
        name: 'characteristic function gradient',
        inputs: { dy, x },
        sizes: { knots, samples: x.shape[0], width: x.shape[1] },
        floats: { spacing },
        declarations: CIRCLE,
        body: `
          var sum = 0.0;
          for (var knot = 0u; knot < p.knots; knot++) {
            let time = f32(knot) * p.spacing;
            let point = circle(time * x[i]);
            let at = knot * p.width + i % p.width;
            sum += time * (dy[at + p.knots * p.width] * point.x - dy[at] * point.y);
          }
          out[i] = sum / f32(p.samples);`,
      }),
  }),
};
