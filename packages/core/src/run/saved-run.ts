import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelDefinition, Preset } from '../contracts.js';
import { decodeCheckpoint, encodeCheckpoint, type ModelCard } from '../model/checkpoint.js';
import type { TrainerState, Weights } from '../train/contracts.js';
import { decodeTrainerState, encodeTrainerState, epochSchema } from '../train/state-file.js';
import { naming, validate } from '../validate.js';
import type { RunEpoch, RunFiles } from './contracts.js';
import { EVENTS_FILE, EventLog } from './event-log.js';
import { decodeRecord, encodeRecord, INIT_FILE, type RunRecord, sectionsSchema } from './record.js';
import { parseSettings, SETTINGS_VERSION } from './settings.js';

const [RECORD, SETTINGS, MODEL, LOG] = ['run.json', 'settings.json', 'model.safetensors', 'log.jsonl'];

/** @param stage - As in a card: `undefined` for the stage on queries. */
const stateFile = (stage?: number): string => `state${stage === undefined ? '' : `-${stage}`}.safetensors`;

const toText = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);

/** A run as it stands. */
export interface Snapshot {
  readonly state: TrainerState;
  /** The states that the stages before it ended in. */
  readonly ended: readonly TrainerState[];
  readonly card: ModelCard;
  /** The best so far, once the stage has finished an epoch. */
  readonly weights?: Weights;
  /** Of all stages. */
  readonly log: readonly RunEpoch[];
}

function isEqual(a: Weights, b: Weights): boolean {
  const isSame = (path: string): boolean =>
    a[path].values.length === b[path]?.values.length && a[path].values.every((x, at) => x === b[path].values[at]);
  return Object.keys(a).length === Object.keys(b).length && Object.keys(a).every(isSame);
}

/** The files of one training run, written in such an order that the run may be killed at any moment. */
export class SavedRun {
  private readonly events = new EventLog();

  constructor(
    readonly location: string,
    readonly files: RunFiles,
  ) {}

  private async read<T>(name: string, decode: (bytes: Uint8Array) => T): Promise<T | undefined> {
    const where = this.files.locate(name);
    const bytes = await naming(where, () => this.files.read(name));
    return bytes && naming(where, () => decode(bytes), 'DAMAGED');
  }

  private writeText(name: string, text: string): Promise<void> {
    return this.files.write(name, new TextEncoder().encode(text));
  }

  private missing(name: string): never {
    const message = `${this.files.locate(name)} is missing, so the run cannot go on. Start a new one with --init.`;
    throw new VtgError('NOT_FOUND', message);
  }

  readRecord(): Promise<RunRecord | undefined> {
    return this.read(RECORD, (bytes) => decodeRecord(toText(bytes)));
  }

  /** What `settings.json` says now. Its owner may have edited it. Sections in `replaced` are not read. */
  async readSettings(definition: ModelDefinition, record: RunRecord, replaced?: Preset): Promise<Preset> {
    const found = await this.read(SETTINGS, (bytes) =>
      parseSettings(definition, { ...JSON.parse(toText(bytes)), ...replaced }),
    );
    return found ?? record.settings ?? this.missing(SETTINGS);
  }

  /** The sections of `settings.json`, for a reader that has no definition to check them against. */
  async readSections(): Promise<Preset> {
    const found = await this.read(SETTINGS, (bytes) => {
      const { version: _, ...sections } = JSON.parse(toText(bytes));
      return validate('these are no settings', sectionsSchema, sections, 'DAMAGED');
    });
    return found ?? this.missing(SETTINGS);
  }

  async readLog(): Promise<RunEpoch[]> {
    const schema = epochSchema.extend({ stage: z.int().optional() });
    const parse = (line: string): RunEpoch => validate('a line is no epoch', schema, JSON.parse(line), 'DAMAGED');
    return (await this.read(LOG, (bytes) => toText(bytes).split(/\r?\n/).filter(Boolean).map(parse))) ?? [];
  }

  /** @param stage - As in a card. */
  readState(stage?: number): Promise<TrainerState | undefined> {
    return this.read(stateFile(stage), decodeTrainerState);
  }

  async readInit(name: string): Promise<Uint8Array> {
    return (await this.read(name, (bytes) => bytes)) ?? this.missing(name);
  }

  /** The states of those stages that have been saved. Stages are numbered as in a card. */
  async readStates(stages: readonly (number | undefined)[]): Promise<TrainerState[]> {
    const states = await Promise.all(stages.map((stage) => this.readState(stage)));
    // The checkpoint is written after the state that it comes from.
    const checkpoint = await this.read(MODEL, decodeCheckpoint);
    const reached = checkpoint ? Math.max(stages.indexOf(checkpoint.card.stage), 0) : -1;
    const count = Math.max(states.findLastIndex(Boolean), reached) + 1;
    return states.slice(0, count).map((state, at) => state ?? this.missing(stateFile(stages[at])));
  }

  /**
   * Throws if another model has taken the place of the run's checkpoint, since going on would overwrite it.
   *
   * @param weights - What the states say that it holds.
   * @param epochs - Those in the states. If the log has fewer, the last save broke off, and the checkpoint may be older.
   */
  async expectOwnCheckpoint({ version }: ModelCard, weights: Weights | undefined, epochs: number): Promise<void> {
    const logged = await this.read(LOG, (bytes) => toText(bytes).split('\n').length - 1);
    const checkpoint = await this.read(MODEL, decodeCheckpoint);
    if (checkpoint?.card.version !== version || logged !== epochs || (weights && isEqual(checkpoint.weights, weights)))
      return;
    throw new VtgError(
      'MISMATCH',
      `${this.files.locate(MODEL)} is not the checkpoint that this run wrote. Move it away, and the run writes its own again.`,
    );
  }

  /** @param init - A copy is kept, for stages that start after a resumption. */
  async begin(record: Omit<RunRecord, 'init'>, init?: Uint8Array): Promise<void> {
    if (init) await this.files.write(INIT_FILE, init);
    await this.writeText(RECORD, encodeRecord({ ...record, init: init && INIT_FILE }));
    await this.writeText(SETTINGS, `${JSON.stringify({ version: SETTINGS_VERSION, ...record.settings }, null, 2)}\n`);
  }

  saveState(state: TrainerState, { stage, version }: ModelCard): Promise<void> {
    return this.files.write(stateFile(stage), encodeTrainerState({ ...state, modelVersion: version }));
  }

  /** The state comes first: the other files follow from it, and a resumed run writes them again. */
  async save({ state, ended, card, weights, log }: Snapshot): Promise<void> {
    await this.saveState(state, card);
    if (weights) await this.files.write(MODEL, encodeCheckpoint({ card, weights }));
    await this.writeText(LOG, log.map((record) => `${JSON.stringify(record)}\n`).join(''));
    const events = this.events.encode([...ended, state]);
    await (this.files.grow ? this.files.grow(EVENTS_FILE, events) : this.files.write(EVENTS_FILE, events));
  }
}
