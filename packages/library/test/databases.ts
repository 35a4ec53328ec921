// The two kinds of database, each as a way to get an empty one.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { openLibrary } from '@vtg/library';
import pMemoize from 'p-memoize';
import { afterAll, onTestFinished } from 'vitest';
import { startPostgres } from '../../../test/postgres.mjs';
import { folderWith } from '../../../test/scratch.js';
import { colourEncoder, text } from './toys.js';

const started = new Map();
export const server = pMemoize(() => startPostgres({ settings: { fsync: 'off' } }), { cache: started });
afterAll(() => {
  for (const one of started.values()) one.remove();
});

export const newServerDatabase = async () => (await server()).newDatabase();

/** Making an embedded database takes seconds, so each is a copy of one. */
const template = pMemoize(async () => {
  const db = folderWith();
  await (await openLibrary({ db })).close();
  return db;
});

export async function newFolder() {
  const db = join(folderWith(), 'my library');
  cpSync(await template(), db, { recursive: true });
  return db;
}

export const DATABASES = [
  ['embedded', newFolder],
  ['on PostgreSQL', newServerDatabase],
] as const;

export const TOYS = { text, speech: false, skipSimilar: false, onWarning: () => {} };

/** A library with the toy encoders, which is closed after the test. */
export async function open(db, options = {}) {
  const library = await openLibrary({ db, clip: colourEncoder(), ...TOYS, ...options });
  onTestFinished(() => library.close());
  return library;
}

export const idsIn = async (library, filter?) => (await library.list(filter)).map(({ id }) => id);
