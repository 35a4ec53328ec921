// What the library needs of a database. PGlite and PostgreSQL differ only behind this.
import { VtgError } from '@vtg/metrics';

/** Runs a statement and gives its rows. With no values it may be several statements, and gives the rows of the last. */
export type Sql = <Row = never>(text: string, values?: readonly unknown[]) => Promise<Row[]>;

export interface TransactionOptions {
  /** Only reads, and sees the database as it was at the first statement. */
  readonly snapshot?: boolean;
  readonly signal?: AbortSignal;
}

export interface Database {
  /** For messages. It holds no password. */
  readonly name: string;
  /** If the connection is lost, all of `work` runs again, so it must be safe to repeat. */
  transaction<T>(work: (sql: Sql) => Promise<T>, options?: TransactionOptions): Promise<T>;
  /** Runs statements outside a transaction, on one connection. */
  session<T>(work: (sql: Sql) => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** The upkeep after writing, where no server does it. */
  tidy(): Promise<void>;
  close(): Promise<void>;
}

export const SNAPSHOT = 'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY';

/** The server does not answer, and may again later. */
export class Unreachable extends VtgError {
  constructor(message: string) {
    super('SETUP', message);
  }
}

const faults = new WeakSet<object>();

/** Whether an error is the database's, and so says nothing of a video. */
export const isDatabaseFault = (error: unknown): boolean => error instanceof Unreachable || faults.has(Object(error));

/**
 * Our error for one that the database reported. A driver's errors can lead to its password, so none is kept as a cause.
 *
 * @param error.code - Its SQLSTATE.
 */
export function databaseError(name: string, { code = '', message }: { code?: string; message: string }): VtgError {
  const kind = code.startsWith('XX') ? 'DAMAGED' : /^(28|3D|42501|0A|58P01)/.test(code) ? 'SETUP' : 'WRITE_FAILED';
  const error = new VtgError(kind, `${name}: ${message.replace(/\.$/, '')}.`);
  faults.add(error);
  return error;
}

export const noLibrary = (name: string): VtgError =>
  new VtgError('NOT_FOUND', `${name}: there is no library here. Start one with vtg library add, or the option create.`);
