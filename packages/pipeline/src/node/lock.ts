import { closeSync, existsSync, fstatSync, openSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { VtgError } from '@vtg/metrics';
import { newOwnerTag, OWNER_TAG, ownerState } from './owner.js';
import { makeFolder, removeLeftovers, writing } from './write-file.js';

const CLAIM = new RegExp(`^\\.vtg-(${OWNER_TAG})\\.lock$`);

const POLL_MS = 25;
const BEAT_MS = 1000;

/** How long a taker waits for the rivals of the same instant to withdraw. */
const RACE_MS = 2000;

/** It has a thread of its own, so that it goes on while the main thread computes for minutes. */
const HEARTBEAT = `import('node:worker_threads').then(async ({ workerData }) => {
  const { utimesSync } = await import('node:fs');
  setInterval(() => { try { utimesSync(workerData, new Date(), new Date()); } catch {} }, ${BEAT_MS});
});`;

/** The sole right to write to a folder. Disposing it gives the right up. */
export interface FolderLock extends Disposable {
  /** Throws `BUSY` if the lock was taken over, which can happen while this process is suspended. */
  expectHeld(): void;
}

const claimFile = (folder: string, tag: string): string => join(folder, `.vtg-${tag}.lock`);
const claimsIn = (folder: string): string[] => readdirSync(folder).flatMap((name) => CLAIM.exec(name)?.[1] ?? []);

function busy(folder: string, tag: string): VtgError {
  const owner = ownerState(tag) === 'alive' ? `Process ${tag.split('-')[1]}` : 'Another process';
  return new VtgError('BUSY', `${owner} is writing to ${folder}. Wait for it to end, or choose another folder.`);
}

/** Opening the file makes a network file system ask its server. */
function lastBeat(file: string): number | undefined {
  try {
    const descriptor = openSync(file, 'r');
    const { mtimeMs } = fstatSync(descriptor);
    closeSync(descriptor);
    return mtimeMs;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    return undefined;
  }
}

/** Watches for a change, since two machines' clocks need not agree. */
async function isBeating(file: string, silenceMs: number): Promise<boolean> {
  const first = lastBeat(file);
  for (let waited = 0; first !== undefined && waited < silenceMs; waited += POLL_MS) {
    await setTimeout(POLL_MS);
    const latest = lastBeat(file);
    if (latest !== first) return latest !== undefined;
  }
  return false;
}

/**
 * Each taker makes a file with a name of its own, and then lists the folder. It holds the lock only if it sees no other,
 * so two cannot both win. Of takers that see each other, the first by name stays and the rest withdraw.
 */
async function claim(folder: string, tag: string): Promise<void> {
  closeSync(openSync(claimFile(folder, tag), 'wx'));
  for (let waited = 0; ; waited += POLL_MS) {
    const [rival] = claimsIn(folder)
      .filter((other) => other !== tag)
      .sort();
    if (rival === undefined) return;
    if (rival < tag || waited >= RACE_MS) {
      rmSync(claimFile(folder, tag), { force: true });
      throw busy(folder, rival);
    }
    await setTimeout(POLL_MS);
  }
}

/**
 * Makes a folder if need be, and takes the sole right to write to it, or throws `BUSY`. A dead owner's lock is removed.
 *
 * @param options.silenceMs - An owner on another machine, or in another container, is dead after this long without a heartbeat.
 */
export function lockFolder(folder: string, { silenceMs = 10 * BEAT_MS } = {}): Promise<FolderLock> {
  return writing(folder, async () => {
    await makeFolder(folder);
    for (const other of claimsIn(folder)) {
      const [state, file] = [ownerState(other), claimFile(folder, other)];
      if (state === 'alive' || (state === 'unknown' && (await isBeating(file, silenceMs)))) throw busy(folder, other);
      rmSync(file, { force: true });
    }
    const tag = newOwnerTag();
    await claim(folder, tag);
    const file = resolve(claimFile(folder, tag));
    const heartbeat = new Worker(HEARTBEAT, { eval: true, workerData: file, execArgv: [] });
    heartbeat.unref();
    await removeLeftovers(folder);
    return {
      expectHeld() {
        if (!existsSync(file)) throw new VtgError('BUSY', `${folder} was removed, or taken over by another process.`);
      },
      [Symbol.dispose]() {
        void heartbeat.terminate();
        rmSync(file, { force: true });
      },
    };
  });
}
