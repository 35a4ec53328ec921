// A worker. A job leaves the queue in the transaction that stores its part, so a worker that dies loses only its time.
import { access, constants } from 'node:fs/promises';
import { hostname } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { isVtgError, VtgError } from '@vtg/metrics';
import { checkWork } from '../checks.js';
import type { Context } from '../context.js';
import type { WorkOptions } from '../contracts.js';
import { isDatabaseFault, type Sql, Unreachable } from '../database/database.js';
import { failVersion, lockVersion, readVersion, type Version } from '../store/versions.js';
import { doPart, isSamePart, keepUp, type Standing, standingOf, stopsAllWork } from './do-part.js';
import type { Claimed, Job, Queue } from './queue.js';

const DEFAULT_LEASE = 60;
const RENEWALS_A_LEASE = 4;
const MOST_FAILURES = 3;

/** A model or a decoder that is lacking is most often the machine's fault, but one video must not end every worker for ever. */
const MOST_SETUP_FAILURES = 5;

/** A worker's death is seldom the file's fault, but one that fills the memory must not be tried for ever. */
const MOST_DEATHS = 25;

const POLL_MS = 500;

/** How long a worker that has been stopped tries to hand its job back. */
const HAND_BACK_MS = 5000;

const HANDED_BACK =
  'The job is handed back. A worker reads a video with the options that it was queued with: to change them, add it again.';

const canRead = (path: string): Promise<boolean> =>
  access(path, constants.R_OK).then(
    () => true,
    () => false,
  );

async function pause(milliseconds: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(milliseconds, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

async function lockStanding(sql: Sql, key: number): Promise<Standing> {
  const known = await readVersion(sql, key);
  return standingOf(sql, known && (await lockVersion(sql, known)));
}

class Worker {
  /** The jobs whose files could not be reached, since the last one that was done. */
  private misses = 0;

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
      const before = this.misses;
      await this.take(job);
      // A machine that lacks the shared folder fails each job at once, so it slows down from its second miss.
      if (before > 0 && this.misses > before)
        await pause(Math.min(POLL_MS * 2 ** (before - 1), (1000 * lease) / 2), signal);
      return true;
    }
    const queued = await database.transaction(this.queue.versions, { snapshot: true, signal });
    if (untilEmpty && queued.length === 0) return false;
    // An `add` that took over a queued video, and then stopped, may leave it with no job.
    for (const { key } of queued.filter(({ hasJob }) => !hasJob))
      await database.transaction(async (sql) => this.queue.offer(sql, await lockStanding(sql, key)), { signal });
    await pause(POLL_MS, signal);
    return true;
  }

  private async take(job: Claimed): Promise<void> {
    const { onVideo, signal } = this.options;
    const standing = await this.attempt(job).catch(async (error) => {
      // If it cannot be handed back, its lease runs out.
      if (signal?.aborted) await this.handBack(job, 0, AbortSignal.timeout(HAND_BACK_MS)).catch(() => undefined);
      throw error;
    });
    if (!(standing?.version && standing.isPublished)) return;
    onVideo?.({ video: standing.version.id });
    await keepUp(this.context, signal);
  }

  /** Gives where the video stands, if the job's part was read. */
  private async attempt(job: Claimed): Promise<Standing | undefined> {
    const { context, queue } = this;
    const { signal } = this.options;
    const settle = async (sql: Sql, standing: Standing): Promise<void> => {
      await queue.finish(sql, job);
      // Only the first part of the frames, or a file that has changed, brings new parts.
      const bringsParts = (job.reads === 'frames' && job.first === 0) || standing.version?.key !== job.video;
      if (bringsParts) await queue.offer(sql, standing);
    };
    const version = await context.database.transaction(
      async (sql) => {
        const standing = await lockStanding(sql, job.video);
        if (standing.missing.some((part) => isSamePart(part, job))) return standing.version;
        await settle(sql, standing);
        return undefined;
      },
      { signal },
    );
    if (!version) return undefined;
    if (job.deaths >= MOST_DEATHS)
      return this.giveUp(version, `${version.path}: ${job.deaths} workers died while they read it.`);
    try {
      const standing = await this.renewing(job, () => doPart(context, version, job, { signal }, settle));
      this.misses = 0;
      return standing;
    } catch (error) {
      signal?.throwIfAborted();
      return this.recover(job, version, error as Error);
    }
  }

  /** Keeps a job's lease while `run` lasts. A renewal that fails only lets another worker do the same job. */
  private async renewing<T>(job: Job, run: () => Promise<T>): Promise<T> {
    const { lease } = this.options;
    const ended = new AbortController();
    const renew = () =>
      this.context.database.session((sql) => this.queue.renew(sql, job, lease), ended.signal).catch(() => undefined);
    const renewals = setInterval(renew, (1000 * lease) / RENEWALS_A_LEASE);
    try {
      return await run();
    } finally {
      clearInterval(renewals);
      ended.abort();
    }
  }

  private handBack(job: Job, delaySeconds: number, signal = this.options.signal): Promise<void> {
    return this.context.database.transaction(
      async (sql) => {
        await lockStanding(sql, job.video);
        await this.queue.handBack(sql, job, delaySeconds);
      },
      { signal },
    );
  }

  private async recover(job: Job, version: Version, error: Error): Promise<undefined> {
    const { lease } = this.options;
    const path = version.path as string;
    if (isDatabaseFault(error)) {
      if (!(error instanceof Unreachable)) await this.handBack(job, 0).catch(() => undefined);
      throw error;
    }
    const failures = job.failures + 1;
    if (isVtgError(error) && stopsAllWork(error)) {
      const cause = error.message.startsWith(path) ? error.message : `${path}: ${error.message}`;
      if (failures >= MOST_SETUP_FAILURES) return this.giveUp(version, `${cause} It was last tried on ${hostname()}.`);
      await this.handBack({ ...job, failures }, job.failures * lease);
      throw new VtgError(error.code, `${cause} ${HANDED_BACK}`, { cause: error });
    }
    // A drive may come back, and a machine that lacks it must not use up the tries while the others are busy.
    const isMiss = isVtgError(error, 'NOT_FOUND') || !(await canRead(path));
    const cause = isMiss ? `${error.message} It was sought on ${hostname()}.` : error.message;
    if (failures >= MOST_FAILURES) await this.giveUp(version, cause, error);
    else {
      this.context.warn(`To be tried again: ${cause}`);
      await this.handBack({ ...job, failures }, failures * (isMiss ? lease : 1));
    }
    if (isMiss) this.misses++;
  }

  private async giveUp(version: Version, cause: string, error?: Error): Promise<undefined> {
    const { onVideo, signal } = this.options;
    const wasPending = await this.context.database.transaction(
      async (sql) => {
        // If it is added again, each part starts with all its tries.
        const { missing } = await lockStanding(sql, version.key);
        for (const part of missing) await this.queue.finish(sql, { ...part, video: version.key, failures: 0 });
        return failVersion(sql, version, cause, error);
      },
      { signal },
    );
    if (wasPending) onVideo?.({ video: version.id, cause });
  }
}

export async function work(context: Context, options: WorkOptions): Promise<void> {
  checkWork(options);
  const { lease = DEFAULT_LEASE, signal } = options;
  await context.finders.expectOwnEncoders(signal);
  let worker: Worker | undefined;
  let isCutOff = false;
  while (true) {
    try {
      worker ??= new Worker(context, await context.queue(signal), { ...options, lease });
      if (!(await worker.step())) return;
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
