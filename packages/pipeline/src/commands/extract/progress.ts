import cliProgress from 'cli-progress';
import { clock } from '../training/progress.js';

/** Shows extraction on stderr: a bar in a terminal, and elsewhere a line each half minute. */
export class ClipProgress {
  private readonly bar = new cliProgress.SingleBar(
    {
      format: '{bar} {percentage}% | {value} of {total} clips | {left} left',
      clearOnComplete: true,
      barsize: 30,
      noTTYOutput: true,
      notTTYSchedule: 30_000,
    },
    cliProgress.Presets.shades_classic,
  );
  private readonly began = performance.now();
  private done = 0;

  constructor(private readonly total: number) {}

  add(clips: number): void {
    this.done += clips;
    const seconds = (performance.now() - this.began) / 1000;
    const payload = { left: clock((seconds * (this.total - this.done)) / this.done) };
    if (this.bar.isActive) this.bar.update(this.done, payload);
    else this.bar.start(this.total, this.done, payload);
  }

  stop(): void {
    this.bar.stop();
  }
}
