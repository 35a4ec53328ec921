import { launchedProcesses } from '../../node/launcher.js';
import { notice } from '../annotation-files.js';

/** mpirun kills its ranks a second after it has sent them SIGTERM. It passes SIGUSR2 on, and lets them take their time. */
const SIGNALS: NodeJS.Signals[] = launchedProcesses() > 1 ? ['SIGINT', 'SIGTERM', 'SIGUSR2'] : ['SIGINT', 'SIGTERM'];

/** A package manager passes on the Ctrl-C that the terminal has already sent, so a repeat this soon is no second one. */
const ECHO_MS = 500;

/** Turns Ctrl-C, or a scheduler's SIGTERM, into an abort. A second one ends the process at once. */
export class Interruption implements Disposable {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private isListening = false;
  private received?: { readonly name: NodeJS.Signals; readonly at: number };

  /** @param options.quiet - For work that has no run to save, and so prints no notice. */
  constructor(private readonly options: { readonly quiet?: boolean } = {}) {}

  /** Until this is called there is nothing to save, and a signal ends the process as usual. */
  listen(): void {
    if (!this.isListening) for (const name of SIGNALS) process.on(name, this.receive);
    this.isListening = true;
  }

  /** If a signal came, dies of it, so that a shell's loop stops too. */
  exitIfReceived(): void {
    if (!this.received) return;
    this[Symbol.dispose]();
    process.kill(process.pid, this.received.name);
    this.signal.throwIfAborted();
  }

  [Symbol.dispose](): void {
    for (const name of SIGNALS) process.off(name, this.receive);
  }

  private readonly receive = (name: NodeJS.Signals): void => {
    if (!this.received) {
      this.received = { name, at: performance.now() };
      if (!this.options.quiet) {
        if (process.stderr.isTTY) process.stderr.write('\n');
        notice('Saving the run before it stops. A second Ctrl-C stops it at once.');
      }
      this.controller.abort();
    } else if (performance.now() - this.received.at > ECHO_MS) this.exitIfReceived();
  };
}
