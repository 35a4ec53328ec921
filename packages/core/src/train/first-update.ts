import * as tf from '@tensorflow/tfjs';
import { mayRest } from '../nn/may-rest.js';
import { isUnder } from '../nn/module.js';
import { isStopped } from '../ops/stop-gradient.js';

const MOST_NAMED = 8;

/** Watches the batches of one update for two faults that throw nothing: weights that cannot learn, and leaks. */
export class UpdateCheck {
  /** The IDs of the tensors that a loss has depended on. */
  private readonly used = new Set<number>();
  private readonly trained = new Set<string>();
  private leaked = 0;

  constructor(private readonly parameters: Readonly<Record<string, tf.Tensor>>) {}

  /** Is called while the tape records. It sees past the zeros that `stopGradient` gives as a gradient. */
  traceLoss(loss: tf.Scalar): void {
    this.used.add(loss.id);
    for (const { inputs, outputs } of tf.engine().state.activeTape?.toReversed() ?? []) {
      if (!outputs.some((output) => this.used.has(output.id) && !isStopped(output))) continue;
      for (const input of Object.values(inputs)) this.used.add(input?.id);
    }
  }

  addBatch(gradients: Readonly<Record<string, tf.Tensor>>, leaked: number): void {
    for (const path in gradients) if (this.used.has(this.parameters[path].id)) this.trained.add(path);
    this.leaked += leaked;
  }

  /** The weights that got no gradient. A layer is named in place of its weights if that is true of them all. */
  private idlePaths(): string[] {
    const idle = Object.keys(this.parameters).filter(
      (path) => !this.trained.has(path) && !mayRest(this.parameters[path]),
    );
    const trained = [...this.trained];
    const widest = (path: string): string | undefined =>
      path
        .split('.')
        .map((_, at, parts) => parts.slice(0, at + 1).join('.'))
        .find((prefix) => !trained.some((other) => isUnder(other, prefix)));
    return [...new Set(idle.map((path) => widest(path) ?? path))];
  }

  gradientWarning(): string | undefined {
    const paths = this.idlePaths();
    if (paths.length === 0) return undefined;
    const more = paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : '';
    return `These weights got no gradient in the first update: ${paths.slice(0, MOST_NAMED).join(', ')}${more}. They do not learn unless a loss depends on them. If that is meant, freeze them.`;
  }

  leakWarning(): string | undefined {
    if (this.leaked <= 0) return undefined;
    return `The first update leaked ${this.leaked} tensor${this.leaked > 1 ? 's' : ''}. If each update does, memory will run out. Dispose what prepare makes, and use no tf.keep in loss.`;
  }
}
