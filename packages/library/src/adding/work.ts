// A worker. A job leaves the queue in the transaction that stores its part, so a worker that dies loses only its time.
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { isVtgError } from '@vtg/metrics';
import { checkWork } from '../checks.js';
import type { Context } from '../context.js';
import type { WorkOptions } from '../contracts.js';
import { type Sql, Unreachable } from '../database/database.js';
import { failVersion, lockVersion, readVersion, type Version } from '../store/versions.js';
import { doPart, isSamePart, keepUp, type Standing, standingOf, stopsAllWork } from './do-part.js';
import type { Job, Queue } from './queue.js';

const DEFAULT_LEASE = 60;
const RENEWALS_A_LEASE = 4;
const MOST_FAILURES = 3;

/** A worker's death is seldom the file's fault, but one that fills the memory must not be tried for ever. */
const MOST_DEATHS = 25;

const POLL_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

class Worker {
  /** The versions whose files were not found, since the last one that was. */
  private readonly notFound = new Set<number>();

  constructor(
    private readonly context: Context,
    private readonly queue: Queue,
    private readonly options: WorkOptions & { lease: number },
  ) {}

  /** Does one job if there is one, and says whether any work is left. */
  async step(): Promise<boolean> {
    const { lease, untilEmpty, signal } = this.options;
    const { database } = this.context;
    const job = await this.queue.claim(lease, signal);
    if (job) {
      await this.take(job);
      return true;
    }
    const queued = (sql: Sql) => sql("SELECT FROM vtg.videos WHERE state = 'queued' LIMIT 1");
    if (untilEmpty && (await database.transaction(queued, { snapshot: true, signal })).length === 0) return false;
    await pause(POLL_MS, signal);
    return true;
  }

  private async take(job: Job & { deaths: number }): Promise<void> {
    const { context, queue } = this;
    const { lease, onVideo, signal } = this.options;
    const settle = async (sql: Sql, standing: Standing): Promise<void> => {
      await queue.finish(sql, job);
      // Only the first part of the frames, or a file that has changed, brings new parts.
      const bringsParts = (job.reads === 'frames' && job.first === 0) || standing.version?.key !== job.video;
      if (bringsParts) await queue.offer(sql, standing);
    };
    const version = await context.database.transaction(async (sql) => {
      const known = await readVersion(sql, job.video);
      const standing = await standingOf(sql, known && (await lockVersion(sql, known)));
      if (standing.missing.some((part) => isSamePart(part, job))) return standing.version;
      await settle(sql, standing);
      return undefined;
    });
    if (!version) return;
    if (job.deaths >= MOST_DEATHS)
      return this.giveUp(job, version, `${version.path}: ${job.deaths} workers died while they read it.`);

    // A renewal that fails only lets another worker do the same job.
    const renew = () => context.database.session((sql) => queue.renew(sql, job, lease)).catch(() => undefined);
    const renewals = setInterval(renew, (1000 * lease) / RENEWALS_A_LEASE);
    let standing: Standing;
    try {
      standing = await doPart(context, version, job, { signal }, settle).finally(() => clearInterval(renewals));
    } catch (error) {
      return this.recover(job, version, error as Error);
    }
    this.notFound.clear();
    if (!standing.isPublished) return;
    onVideo?.({ video: version.id });
    await keepUp(context, signal);
  }

  private async recover(job: Job, version: Version, error: Error): Promise<void> {
    const { database, warn } = this.context;
    const { signal } = this.options;
    const handBack = (failures: number, delaySeconds?: number): Promise<void> =>
      database.transaction(async (sql) => {
        await lockVersion(sql, version);
        await this.queue.handBack(sql, { ...job, failures }, delaySeconds);
      });
    if (signal?.aborted || stopsAllWork(error)) {
      // If it cannot be handed back, its lease runs out.
      if (!(error instanceof Unreachable)) await handBack(job.failures).catch(() => undefined);
      throw error;
    }
    const isMissing = isVtgError(error, 'NOT_FOUND');
    const cause = isMissing ? `${error.message} It was sought on ${hostname()}.` : error.message;
    const failures = job.failures + 1;
    if (failures >= MOST_FAILURES) await this.giveUp(job, version, cause);
    else {
      warn(`To be tried again: ${cause}`);
      await handBack(failures, failures);
    }
    // A machine that lacks the shared folder fails each job at once, and must not use up their tries.
    if (isMissing && this.notFound.add(version.key).size > 1)
      await pause(Math.min(POLL_MS * 2 ** (this.notFound.size - 2), LONGEST_PAUSE_MS), signal);
  }

  private async giveUp(job: Job, version: Version, cause: string): Promise<void> {
    const wasPending = await this.context.database.transaction(async (sql) => {
      const failed = await failVersion(sql, version, cause);
      await this.queue.finish(sql, job);
      return failed;
    });
    if (wasPending) this.options.onVideo?.({ video: version.id, cause });
  }
}

export async function work(context: Context, options: WorkOptions): Promise<void> {
  checkWork(options);
  const { lease = DEFAULT_LEASE, signal } = options;
  await context.finders.expectOwnEncoders(signal);
  let worker: Worker | undefined;
  for (let [goesOn, isCutOff] = [true, false]; goesOn; ) {
    try {
      worker ??= new Worker(context, await context.queue(), { ...options, lease });
      goesOn = await worker.step();
      isCutOff = false;
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof Unreachable)) throw error;
      if (!isCutOff) context.warn(`${error.message} The worker waits for it.`);
      isCutOff = true;
      await pause(POLL_MS, signal);
    }
  }
}
