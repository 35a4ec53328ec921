import type { EpochRecord, Progress, TrainerSettings } from '@vtg/core';
import cliProgress from 'cli-progress';
import { digitsFor } from '../../report/experiments/statistics.js';
import { notice } from '../annotation-files.js';

export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return hours > 0 ? `${hours} h ${minutes} min` : `${minutes > 0 ? `${minutes} min ` : ''}${whole % 60} s`;
}

/** Without `digits`, a percentage gets one decimal, and a fraction such as a cosine two. */
export const listScores = (scores: Readonly<Record<string, number>> = {}, digits?: number): string =>
  Object.entries(scores)
    .map(([name, value]) => `${name} ${value.toFixed(digits ?? digitsFor(value))}`)
    .join(', ');

/** Shows training on stderr: a line for each epoch and, in a terminal, a bar between them. */
export class ProgressReport implements Disposable {
  private readonly bar = new cliProgress.SingleBar(
    {
      format: '{bar} {percentage}% | loss {loss} | {left} left',
      clearOnComplete: true,
      barsize: 30,
    },
    cliProgress.Presets.shades_classic,
  );
  private secondsLeft = 0;

  step({ step, steps, loss, secondsLeft }: Progress): void {
    this.secondsLeft = secondsLeft;
    const payload = { loss: loss.toFixed(3), left: clock(secondsLeft) };
    if (this.bar.isActive) this.bar.update(step, payload);
    else this.bar.start(steps, step, payload);
  }

  epoch({ epoch, losses, figures, validation }: EpochRecord, { leadIn, epochs }: TrainerSettings): void {
    this.bar.stop();
    const place = epoch > leadIn ? `Epoch ${epoch - leadIn}/${epochs}` : `Lead-in ${epoch}/${leadIn}`;
    const left = epoch > leadIn && epoch < leadIn + epochs ? ` | ${clock(this.secondsLeft)} left` : '';
    const scores = validation ? ` | validation: ${listScores(validation)}` : '';
    const logged = figures ? ` | ${listScores(figures, 3)}` : '';
    notice(`${place} | loss: ${listScores(losses, 3)}${logged}${scores}${left}`);
  }

  /** The bar makes way, and comes back with the next update. */
  warn(message: string): void {
    this.bar.stop();
    notice(message);
  }

  [Symbol.dispose](): void {
    this.bar.stop();
  }
}
