import cliProgress from 'cli-progress';
import { clock } from './training/progress.js';

/** Shows work on stderr: a bar in a terminal, and elsewhere a line each half minute. */
export class ProgressBar {
  private bar?: cliProgress.SingleBar;
  private began = { time: 0, done: 0 };

  /** @param quietly - Shows nothing outside a terminal. */
  constructor(private readonly quietly = false) {}

  /** The bar goes when the work is done, and a later call starts another. */
  show(unit: string, done: number, total: number): void {
    if (!this.bar) {
      const format = '{bar} {percentage}% | {value} of {total} {unit} | {left} left';
      this.bar = new cliProgress.SingleBar(
        { format, clearOnComplete: true, barsize: 30, noTTYOutput: !this.quietly, notTTYSchedule: 30_000 },
        cliProgress.Presets.shades_classic,
      );
      this.began = { time: performance.now(), done };
      this.bar.start(total, done, { unit, left: done < total ? '?' : clock(0) });
    } else if (done > this.began.done) {
      const secondsEach = (performance.now() - this.began.time) / 1000 / (done - this.began.done);
      this.bar.update(done, { unit, left: clock(secondsEach * (total - done)) });
    }
    if (done >= total) this.stop();
  }

  stop(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
