import * as tf from '@tensorflow/tfjs';
import { disposeAll } from '../ops/tidy.js';

/** What a model passes to `ctx.log` during one update. */
export class LoggedFigures implements Disposable {
  private readonly entries: [name: string, value: number | tf.Tensor][] = [];

  /** How many tensors this holds. */
  get tensors(): number {
    return this.entries.filter(([, value]) => typeof value !== 'number').length;
  }

  readonly log = (name: string, value: number | tf.Scalar): void => {
    if (typeof name !== 'string' || (typeof value !== 'number' && value?.rank !== 0))
      throw new TypeError("ctx.log takes a name, and a number or a scalar tensor: ctx.log('accuracy', value).");
    this.entries.push([name, typeof value === 'number' ? value : tf.keep(tf.clone(value))]);
  };

  /** The mean under each name. A value that is not finite, such as a mean over no matches, is left out. */
  async means(): Promise<Record<string, number>> {
    const values = await Promise.all(
      this.entries.map(async ([, value]) => (typeof value === 'number' ? value : (await value.data())[0])),
    );
    const byName = new Map<string, number[]>();
    for (const [at, [name]] of this.entries.entries())
      if (Number.isFinite(values[at])) byName.set(name, [...(byName.get(name) ?? []), values[at]]);
    return Object.fromEntries([...byName].map(([name, all]) => [name, all.reduce((a, b) => a + b) / all.length]));
  }

  [Symbol.dispose](): void {
    disposeAll(this.entries);
  }
}
