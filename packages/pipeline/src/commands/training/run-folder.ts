import { existsSync, readdirSync, statSync } from 'node:fs';
import { access, constants, mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  decodeTrainerState,
  type EpochRecord,
  encodeCheckpoint,
  encodeTrainerState,
  type ModelCard,
  naming,
  type TrainerState,
  type Weights,
} from '@vtg/core';
import { MODEL_FILE, readCheckpoint } from '../../node/checkpoint-file.js';
import { writeWholeFile } from '../../node/write-file.js';
import { parseFile } from '../annotation-files.js';
import { SETTINGS_VERSION, type Settings } from './settings.js';

const FILES = {
  record: 'run.json',
  settings: 'settings.json',
  state: 'state.safetensors',
  model: MODEL_FILE,
  log: 'log.jsonl',
};

/** The states of the stages before the one on queries. */
const EARLY_STATE = /^state-\d+\.safetensors$/;

const RECORD_VERSION = 1;

/** What a run needs, beside its settings, to go on as it began. */
export interface RunRecord {
  readonly card: ModelCard;
  /** Of the training and validation examples. */
  readonly dataDigest: string;
  /** The run whose weights it started from. */
  readonly init?: string;
  /** For a model with stages, those that the run has. */
  readonly stages?: readonly number[];
}

/** A run as it stands. */
export interface Snapshot {
  readonly state: TrainerState;
  readonly card: ModelCard;
  /** The best so far, once the stage has finished an epoch. */
  readonly weights?: Weights;
  /** Of all stages. */
  readonly log: readonly (EpochRecord & { readonly stage?: number })[];
}

/** The files of one training run. Each is written atomically, so a run may be killed at any moment. */
export class RunFolder {
  constructor(readonly path: string) {
    if (existsSync(path) && !statSync(path).isDirectory())
      throw new Error(`${path} is a file, but a run needs a folder.`);
  }

  file(name: keyof typeof FILES): string {
    return join(this.path, FILES[name]);
  }

  files(): string[] {
    return this.names().map((name) => join(this.path, name));
  }

  /** The first file here that a run would replace. */
  occupant(): string | undefined {
    return this.names().find((name) => existsSync(join(this.path, name)));
  }

  /** Gives `undefined` if no run has begun here. */
  async readRecord(): Promise<RunRecord | undefined> {
    const path = this.file('record');
    if (!existsSync(path)) return undefined;
    const text = await parseFile(path, String);
    return naming(path, () => {
      const { version, ...record } = JSON.parse(text) as RunRecord & { version: number };
      if (version !== RECORD_VERSION)
        throw new Error(`it has version ${version}, and this vtg reads ${RECORD_VERSION}.`);
      return record;
    });
  }

  /** The states of those stages that have been saved. The stage on queries is `undefined`, as in a card. */
  async readStates(stages: readonly (number | undefined)[]): Promise<TrainerState[]> {
    const paths = stages.map((stage) => this.stateFile(stage));
    // The checkpoint is written after the state that it comes from.
    const reached =
      existsSync(this.file('model')) && stages.length > 1
        ? stages.indexOf((await readCheckpoint(this.path)).card.stage)
        : 0;
    const count = Math.max(
      paths.findLastIndex((path) => existsSync(path)) + 1,
      existsSync(this.file('model')) ? reached + 1 : 0,
    );
    const missing = paths.slice(0, count).find((path) => !existsSync(path));
    if (missing) throw new Error(`${missing} is missing, so the run cannot go on. Start a new one with --init.`);
    return Promise.all(
      paths.slice(0, count).map((path) => naming(path, async () => decodeTrainerState(await readFile(path)))),
    );
  }

  /** Makes the folder, so that a place that cannot be written is found before training, not after an epoch. */
  async expectWritable(): Promise<void> {
    await naming(this.path, () => mkdir(this.path, { recursive: true }).then(() => access(this.path, constants.W_OK)));
  }

  /** Removes an earlier run's files, and no others. */
  async clear(): Promise<void> {
    for (const file of this.files()) await rm(file, { force: true });
  }

  async begin(record: RunRecord, settings: Settings): Promise<void> {
    await writeWholeFile(this.file('record'), JSON.stringify({ version: RECORD_VERSION, ...record }));
    await writeWholeFile(
      this.file('settings'),
      `${JSON.stringify({ version: SETTINGS_VERSION, ...settings }, null, 2)}\n`,
    );
  }

  /** The state comes first: the other two files follow from it, and a resumed run writes them again. */
  async save({ state, card, weights, log }: Snapshot): Promise<void> {
    await writeWholeFile(this.stateFile(card.stage), encodeTrainerState(state));
    if (weights) await writeWholeFile(this.file('model'), encodeCheckpoint({ card, weights }));
    await writeWholeFile(this.file('log'), log.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }

  private stateFile(stage?: number): string {
    return stage === undefined ? this.file('state') : join(this.path, `state-${stage}.safetensors`);
  }

  private names(): string[] {
    const early = existsSync(this.path) ? readdirSync(this.path).filter((name) => EARLY_STATE.test(name)) : [];
    return [...Object.values(FILES), ...early];
  }
}
