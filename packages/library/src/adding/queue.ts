// The jobs, in pg-boss. Each change to them shares a transaction with the change to the library that it stands for.
import { createHash } from 'node:crypto';
import type PgBoss from 'pg-boss';
import { type Database, isDatabaseFault, type Sql, Unreachable } from '../database/database.js';
import { driver } from '../database/drivers.js';
import type { Part } from '../store/parts.js';
import type { Standing } from './do-part.js';

const SCHEMA = 'vtg_queue';
const NAME = 'parts';

/** The worker decides when a job has been tried enough. */
const NO_LIMIT = 1_000_000;

export interface Job extends Part {
  /** The key of a version. */
  readonly video: number;
  /** How often it has failed with an error. */
  readonly failures: number;
}

export interface Claimed extends Job {
  /** The number of workers that have died on it. */
  readonly deaths: number;
}

export interface Queue {
  /** The versions that are queued. */
  versions(sql: Sql): Promise<{ key: number; hasJob: boolean }[]>;
  /** Makes sure that each missing part of a queued version has a job. */
  offer(sql: Sql, standing: Standing): Promise<void>;
  /** The next job. Others get it if it is not renewed within `lease` seconds. */
  claim(lease: number, signal?: AbortSignal): Promise<Claimed | undefined>;
  renew(sql: Sql, job: Job, lease: number): Promise<void>;
  finish(sql: Sql, job: Job): Promise<void>;
  /** Puts a job at the back of the queue. */
  handBack(sql: Sql, job: Job, delaySeconds: number): Promise<void>;
}

/** A part has one job, however often it is offered. PostgreSQL reads 32 hexadecimal digits as a UUID. */
const idOf = ({ video, reads, first }: Job): string =>
  createHash('sha256').update(`${video} ${reads} ${first}`).digest('hex').slice(0, 32);

const on = (sql: Sql): { db: PgBoss.Db } => ({
  db: { executeSql: async (text, values) => ({ rows: await sql(text, values) }) },
});

export async function openQueue(database: Database, opening?: AbortSignal): Promise<Queue> {
  const { default: Boss } = await driver(import('pg-boss'));
  // Most of its calls take a transaction. The others run each statement alone, and stop with this signal.
  function bossFor(signal?: AbortSignal): PgBoss {
    const alone: Sql = (text, values) => database.session((sql) => sql(text, values), signal);
    // Without supervision it has no timers, and never drops a job that has waited long.
    return new Boss({ ...on(alone), schema: SCHEMA, supervise: false, schedule: false });
  }
  const boss = bossFor();
  async function install(): Promise<void> {
    const installer = await bossFor(opening).start();
    await installer.createQueue(NAME, { name: NAME, retryLimit: NO_LIMIT });
  }
  // Where two make the queue at once, the loser may get an error that pg-boss does not expect. The queue is there by then.
  await install().catch((error) => {
    if (!isDatabaseFault(error) || error instanceof Unreachable) throw error;
    return install();
  });

  const toInsert = (job: Job): PgBoss.JobInsert => {
    const { video, reads, first, failures } = job;
    return { id: idOf(job), name: NAME, data: { video, reads, first, failures } };
  };
  const finish: Queue['finish'] = async (sql, job) => void (await boss.deleteJob(NAME, idOf(job), on(sql)));

  // pg-boss 10, the last for Node 20, has no call that renews a job. It expires one at `started_on + expire_in`.
  const renew: Queue['renew'] = async (sql, job, lease) =>
    void (await sql(
      `UPDATE ${SCHEMA}.job SET started_on = now(), expire_in = make_interval(secs => $3)
       WHERE name = $1 AND id = $2 AND state = 'active'`,
      [NAME, idOf(job), lease],
    ));

  return {
    finish,
    renew,
    versions: (sql) =>
      sql(
        `SELECT key, key IN (SELECT (data ->> 'video')::integer FROM ${SCHEMA}.job) AS "hasJob"
         FROM vtg.videos WHERE state = 'queued'`,
      ),
    async offer(sql, { version, missing }) {
      if (version?.state !== 'queued') return;
      // The videos that have been begun are finished first.
      const jobs = missing.map((part) => ({
        ...toInsert({ ...part, video: version.key, failures: 0 }),
        priority: part.first > 0 ? 1 : 0,
      }));
      await boss.insert(jobs, on(sql));
    },
    async claim(lease, signal) {
      await bossFor(signal).expire();
      return database.transaction(
        async (sql) => {
          const [job] = await boss.fetch<Job>(NAME, { ...on(sql), includeMetadata: true });
          if (job) await renew(sql, job.data, lease);
          // pg-boss gives no job if its statement fails, and the transaction then fails here.
          else await sql('SELECT');
          return job && { ...job.data, deaths: job.retryCount };
        },
        { signal },
      );
    },
    async handBack(sql, job, delaySeconds) {
      await finish(sql, job);
      await boss.insert([{ ...toInsert(job), startAfter: `${delaySeconds}` }], on(sql));
    },
  };
}
