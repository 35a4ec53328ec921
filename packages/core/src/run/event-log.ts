import type { TrainerState } from '../train/contracts.js';
import { SECONDS } from '../train/curves.js';
import { encodeEvent, encodeHeader, type ScalarEvent } from './event-file.js';

/** TensorBoard opens any file with `tfevents` in its name. */
export const EVENTS_FILE = 'events.out.tfevents.vtg';

/** The part of a stage that has been encoded. */
interface Done {
  readonly step: number;
  readonly epochs: number;
}

const startOf = ({ startedAt, seconds }: TrainerState): number => startedAt ?? Date.now() / 1000 - seconds;

/** A stage's events after `done`, in the order in which they happened. */
function eventsOf(state: TrainerState, done: Done = { step: 0, epochs: 0 }): ScalarEvent[] {
  const start = startOf(state);
  const { [SECONDS]: seconds = [], ...curves } = state.curves ?? {};
  const named = Object.entries(curves).sort(([a], [b]) => (a < b ? -1 : 1));
  const updates = Array.from(seconds.slice(done.step), (time, at) => ({
    time: start + time,
    step: done.step + at + 1,
    scalars: named.map(([name, curve]) => [name, curve[done.step + at]] as const),
  }));
  const epochs = state.log.slice(done.epochs).map(({ seconds, step, validation = {} }) => ({
    time: start + seconds,
    step,
    scalars: Object.entries(validation).map(([name, value]) => [`validation/${name}`, value] as const),
  }));
  return [...updates, ...epochs]
    .map((event) => ({ ...event, scalars: event.scalars.filter(([, value]) => Number.isFinite(value)) }))
    .filter(({ scalars }) => scalars.length > 0)
    .sort((a, b) => a.step - b.step);
}

/**
 * A run's file for TensorBoard. It follows from the saved states alone, so a resumed run neither repeats an update nor
 * loses one. The file of a later state starts with that of an earlier one, so only what is new is encoded.
 */
export class EventLog {
  private bytes: Uint8Array = new Uint8Array();
  private readonly done: Done[] = [];

  /** @param states - One for each stage so far. Steps count on from one stage to the next. */
  encode(states: readonly TrainerState[]): Uint8Array {
    const records = [this.bytes.length > 0 ? this.bytes : encodeHeader(startOf(states[0]))];
    let before = 0;
    for (const [at, state] of states.entries()) {
      for (const event of eventsOf(state, this.done[at]))
        records.push(encodeEvent({ ...event, step: before + event.step }));
      this.done[at] = { step: state.step, epochs: state.log.length };
      before += state.step;
    }
    this.bytes = new Uint8Array(records.reduce((sum, { length }) => sum + length, 0));
    let offset = 0;
    for (const record of records) {
      this.bytes.set(record, offset);
      offset += record.length;
    }
    return this.bytes;
  }
}
