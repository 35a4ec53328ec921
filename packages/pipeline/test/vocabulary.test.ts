import { join } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { main } from '../src/cli.js';

const tfjs = vi.hoisted(() => ({ loaded: false }));
vi.mock('@tensorflow/tfjs', (load) => {
  tfjs.loaded = true;
  return load();
});

afterEach(() => {
  vi.restoreAllMocks();
  process.exitCode = undefined;
});

const file = (name: string, content: string) => join(folderWith({ [name]: content }), name);
const record = (qid: number | string, query: string, more = {}) =>
  JSON.stringify({ qid, vid: 'A', query, relevant_windows: [[0, 5]], ...more });
const queriesFile = (...records: string[]) => file('queries.jsonl', records.join('\n'));

const train = file('train.txt', 'T 0 5##A cat chases a ball.\nT 5 9##a dog naps');
const novel = queriesFile(
  record(1, 'A KITTEN chases a kitten.'),
  record(2, 'a kitten dozes'),
  record(3, 'one sleepy hound dozes'),
);

async function vocabulary(...args: string[]) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  const error = vi.spyOn(console, 'error').mockReturnValue();
  vi.spyOn(process.stdout, 'on').mockReturnThis();
  await main(['node', 'vtg', 'vocabulary', '--train', train, ...args]);
  const [stdout, stderr] = [write, error].map((spy) => spy.mock.calls.map(([text]) => text).join(''));
  return { stdout, stderr, code: process.exitCode ?? 0 };
}

describe('vtg vocabulary', () => {
  it('counts the queries and the words, without loading tfjs', async () => {
    const { stdout, code } = await vocabulary('--queries', novel, '--json');
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual({
      queries: 3,
      groups: ['0', '1', '2', '3+'].map((unseen, i) => ({ unseen, queries: i === 0 ? 0 : 1 })),
      sizes: {
        training: { tokens: 8, distinct: 6 },
        queries: { tokens: 12, distinct: 7 },
        unseen: { tokens: 8, distinct: 5 },
      },
      words: Object.entries({ kitten: 3, dozes: 2, hound: 1, one: 1, sleepy: 1 }).map(([word, count]) => ({
        word,
        count,
      })),
      closed: [],
    });
    expect(tfjs.loaded).toBe(false);
  });

  it('prints shares, the frequent words and the verdict', async () => {
    const { stdout } = await vocabulary('--queries', novel);
    expect(stdout).toMatch(/3\+ +│ +1 \(33\.33%\)/);
    expect(stdout).toMatch(/Unseen +│ +8 \(66\.67%\) │ +5 \(71\.43%\)/);
    expect(stdout).toContain('kitten (3), dozes (2), hound (1)');
    expect(stdout).toContain('Every query has a word unseen in training.');
  });

  it('names the queries with no unseen word in any pooled training file, and fails', async () => {
    const more = file('more.csv', 'video,query,start,end\nT,the kitten dozes,0,1');
    const { stdout, stderr, code } = await vocabulary('--train', more, '--queries', novel);
    expect(stdout).toContain(`${novel}, line 2: qid 2 has no unseen word: "a kitten dozes".`);
    expect(stdout).not.toContain('qid 3');
    expect(stderr).toBe(`vtg: ${novel}: queries with no word unseen in training: 2.`);
    expect(code).toBe(1);
  });

  it('shortens a long list, which the JSON gives whole', async () => {
    const many = queriesFile(...Array.from({ length: 13 }, (_, qid) => record(qid, 'a cat')));
    expect((await vocabulary('--queries', many)).stdout).toMatch(/qid 9 .*\n {2}and 3 more/);
    vi.restoreAllMocks();
    expect(JSON.parse((await vocabulary('--queries', many, '--json')).stdout).closed).toHaveLength(13);
  });

  it.each([[[]], [['--json']]])('prints control characters as escapes, with the flags %j', async (flags) => {
    const { stdout } = await vocabulary('--queries', queriesFile(record('x\u009b', 'a \u202ecat')), ...flags);
    expect(stdout).toContain('x\\u009b');
    expect(stdout).not.toMatch(/[\u009b\u202e]/);
  });

  it('accepts an original in another format and order', async () => {
    const original = file('original.csv', 'qid,video,query,start,end\n3,A,x,0,5\n2,A,y,0,5\n1,A,z,0,5');
    const { stdout, code } = await vocabulary('--queries', novel, '--original', original);
    expect(stdout).toContain('The IDs, videos and spans are those of the original.');
    expect(code).toBe(0);
  });

  it('names every difference from the original, and fails', async () => {
    const moved = record('2', 'x', { relevant_windows: [[0, 6]] });
    const original = queriesFile(record(1, 'x', { vid: 'B' }), moved, record(4, 'x'));
    const { stdout, stderr, code } = await vocabulary('--queries', novel, '--original', original, '--json');
    expect(JSON.parse(stdout).changed).toEqual([
      { id: 1, origin: `${novel}, line 1`, cause: 'has the video "A", not "B"' },
      { id: 2, origin: `${novel}, line 2`, cause: 'has the spans [[0,5]], not [[0,6]]' },
      { id: 3, origin: `${novel}, line 3`, cause: 'is not in the original' },
      { id: 4, origin: `${original}, line 3`, cause: 'is missing from the queries' },
    ]);
    expect(stderr).toBe(`vtg: ${novel}: queries that differ from ${original}: 4.`);
    expect(code).toBe(1);
  });

  it('gives the share of words that a GloVe file lacks', async () => {
    const glove = file('glove.txt', 'a 0.1 0.2\nkitten 0.3 0.4\none 0.5 0.6\n');
    const { stdout } = await vocabulary('--queries', novel, '--text', glove);
    const rows = stdout.split('\n').filter((line) => line.includes('not in GloVe'));
    expect(rows.map((row) => row.match(/\d+ \(.*?\)/g))).toEqual([
      ['5 (41.67%)', '4 (57.14%)'],
      ['4 (50.00%)', '3 (60.00%)'],
    ]);
    expect(tfjs.loaded).toBe(true);
  });

  it.each([
    ['--original', file('bad.jsonl', `${record(1, 'x')}\n{"qid": 2, "vid": "A"}`), /bad\.jsonl, line 2: .*query/],
    ['--text', train, /train\.txt: this is not GloVe text/],
    ['--text', folderWith(), /this is a folder/],
  ])('refuses a bad file for %s with one error', async (flag, path, message) => {
    const result = await vocabulary('--queries', novel, flag, path);
    expect(result).toEqual({ stdout: '', stderr: expect.stringMatching(message), code: 1 });
  });
});
