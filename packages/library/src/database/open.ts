import { refuse } from '../checks.js';
import type { Database } from './database.js';
import { openEmbedded } from './embedded.js';
import { migrate } from './schema.js';
import { openServer } from './server.js';

const SERVER = /^postgres(ql)?:\/\//i;

/** Another scheme, a URL with a slip in it, or libpq's keywords. As a folder's name, its password would be stored. */
const NO_FOLDER = /^\s*[a-z][\w+.-]+:|:\/\/|:[^/\\].*@|\b(password|host|dbname)\s*=/i;

/** Opens a folder or a URL, and brings its schema up to date. No message repeats a URL. */
export async function openDatabase(db: string, create: boolean, signal?: AbortSignal): Promise<Database> {
  if (typeof db !== 'string' || db.trim() === '' || (!SERVER.test(db) && NO_FOLDER.test(db)))
    refuse('db must be a folder, or a URL of the form postgres://user:password@host:port/database.');
  signal?.throwIfAborted();
  const database = SERVER.test(db) ? await openServer(db) : await openEmbedded(db, create);
  try {
    await migrate(database, create, signal);
    return database;
  } catch (error) {
    await database.close();
    throw error;
  }
}
