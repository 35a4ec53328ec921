// The figures of docs/library.md.
//   VTG_DATA=... pnpm bench:library PART [--split val] [--hours N] [--queries N] [--timed]
// The parts: reels, embedded, server, workers and hosts. The last three need PostgreSQL (see test/postgres.mjs).
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    split: { type: 'string', default: 'test' },
    hours: { type: 'string' },
    queries: { type: 'string', default: 'Infinity' },
    timed: { type: 'boolean' },
  },
});

async function scale(usualHours, onServer) {
  const { measureScale } = await import('./library/scale.mjs');
  await measureScale({
    ...values,
    hours: Number(values.hours ?? usualHours),
    queries: Number(values.queries),
    onServer,
  });
}

const PARTS = {
  reels: async () => (await import('./library/accuracy.mjs')).measureReels(values.split),
  embedded: () => scale(100, false),
  server: () => scale(1000, true),
  workers: async () => (await import('./library/workers.mjs')).timeWorkers(),
  hosts: async () => (await import('./library/hosts.mjs')).workAcrossHosts(),
};
if (positionals.length === 0 || !positionals.every((part) => Object.hasOwn(PARTS, part)))
  throw new Error(`Name some of: ${Object.keys(PARTS).join(', ')}.`);
for (const part of positionals) await PARTS[part]();
