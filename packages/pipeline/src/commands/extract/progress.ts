import cliProgress from 'cli-progress';
import { clock } from '../training/progress.js';

/** Shows extraction on stderr: a bar in a terminal, and elsewhere a line each half minute. */
export class ClipProgress {
  private readonly bar: cliProgress.SingleBar;
  private readonly began = performance.now();
  private done = 0;

  /** @param quietly - Shows nothing outside a terminal. */
  constructor(
    private readonly total: number,
    unit = 'clips',
    { quietly = false } = {},
  ) {
    const format = `{bar} {percentage}% | {value} of {total} ${unit} | {left} left`;
    this.bar = new cliProgress.SingleBar(
      { format, clearOnComplete: true, barsize: 30, noTTYOutput: !quietly, notTTYSchedule: 30_000 },
      cliProgress.Presets.shades_classic,
    );
  }

  add(count: number): void {
    this.reach(this.done + count);
  }

  reach(done: number): void {
    this.done = done;
    const seconds = (performance.now() - this.began) / 1000;
    const payload = { left: clock((seconds * (this.total - this.done)) / this.done) };
    if (this.bar.isActive) this.bar.update(this.done, payload);
    else this.bar.start(this.total, this.done, payload);
  }

  stop(): void {
    this.bar.stop();
  }
}
