import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { addCompareCommand } from '../src/commands/compare.js';
import { addScoreCommand } from '../src/commands/score.js';

vi.mock('@tensorflow/tfjs', () => {
  throw new Error('Scoring must not load tfjs.');
});

const folder = mkdtempSync(join(tmpdir(), 'vtg-score-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const jsonLines = (records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');

/** Runs a command, and gives what it printed. */
async function vtg(...args: string[]): Promise<string> {
  const program = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  addScoreCommand(program);
  addCompareCommand(program);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(args, { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

const ids = Array.from({ length: 40 }, (_, qid) => qid);
const queries = ids.map((qid) => ({
  qid,
  vid: `v${qid}`,
  query: 'a door',
  duration: 100,
  relevant_windows: [[0, 10]],
}));
const finding = (count: number) =>
  ids.map((qid) => ({ qid, pred_relevant_windows: [qid < count ? [0, 10, 1] : [50, 60, 1]] }));
const truth = file('truth.jsonl', jsonLines(queries));
const [weak, fair, good] = [10, 28, 32].map((count) => file(`${count}.jsonl`, jsonLines(finding(count))));
const halves = (name: string, records: object[]) =>
  [0, 20].map((at) => file(`${name}-${at}`, jsonLines(records.slice(at, at + 20))));

describe('vtg score', () => {
  it('prints the protocol, the counts and a table with intervals', async () => {
    const text = await vtg('score', '--truth', truth, '--pred', weak);
    expect(text).toMatch(
      /^Protocol vtg: .*\nQueries: 40 in 40 videos\.\nPredictions: 0 missing, 0 extra, 0 malformed\./,
    );
    expect(text).toMatch(/MR-full-R1@0\.5 +│ 25\.00 │ \[1\d\.\d\d, [34]\d\.\d\d\]/);
  });

  it('pools files as if they were one', async () => {
    const pooled = [
      ...halves('t', queries).flatMap((path) => ['--truth', path]),
      ...halves('p', finding(28)).flatMap((path) => ['--pred', path]),
    ];
    expect(await vtg('score', ...pooled, '--json')).toBe(
      await vtg('score', '--truth', truth, '--pred', fair, '--json'),
    );
  });

  it('clips and skips the spans of Charades-STA, and says so', async () => {
    const labels = file('sta.txt', 'A 20 40##person sits.\nA 9 3##person eats.\nB 0 10##person runs.\n');
    const answers = file(
      'sta.jsonl',
      jsonLines([
        { qid: 'A#0', answer: 'From 20 to 30 seconds.' },
        { qid: 'A#1', answer: '3-9' },
      ]),
    );
    const text = await vtg(
      'score',
      '--truth',
      labels,
      '--pred',
      answers,
      '--durations',
      file('lengths.csv', 'A,30\nB,30'),
    );
    expect(text).toContain('Queries: 2 in 2 videos, 1 more skipped');
    expect(text).toContain('True spans: 1 clipped to the video, 1 reversed and skipped.');
    expect(text).toContain('Missing, and scored as misses: qid B#0.');
    expect(text).toContain('With only 2 videos they are too narrow.');
    expect(text).toMatch(/MR-full-mIoU +│ +50\.00/);
    expect(await vtg('score', '--truth', labels, '--pred', answers)).toContain('whose spans cannot be clipped: 2.');
    await expect(vtg('score', '--truth', labels, '--pred', answers, '--train', labels)).rejects.toThrow(
      /line 1: the video has no duration.* --durations/,
    );
  });

  it('passes its flags on', async () => {
    const flags = '--protocol hero --round 2 --reject-below 0.5 --resamples 10 --level 0.8 --seed 3 --json'.split(' ');
    expect(JSON.parse(await vtg('score', '--truth', truth, '--pred', weak, '--repeat', fair, ...flags))).toMatchObject({
      protocol: 'hero',
      roundTo: 2,
      rejectBelow: 0.5,
      bootstrap: { resamples: 10, level: 0.8, seed: 3 },
      diagnostics: { collapse: 45 },
    });
  });

  it('prints the fixed span and the unseen words', async () => {
    const training = file('train.csv', 'video,query,start,end,duration\nx,a gate,0,4,50');
    const text = await vtg('score', '--truth', truth, '--pred', weak, '--train', training);
    expect(text).toContain('is 0% to 8% of the video');
    expect(text).toMatch(/mIoU +│ +80\.00 │ +-55\.00/);
    expect(text).toContain('Words unseen in training: door (40).');
  });

  it('prints no control character of a file', async () => {
    const qid = '\u001b[2J\u009b\u202e';
    const odd = file('odd.jsonl', jsonLines([...finding(1), { qid, answer: '' }]));
    expect(await vtg('score', '--truth', truth, '--pred', odd)).toContain('qid \\u001b[2J\\u009b\\u202e.');
    const json = await vtg('score', '--truth', truth, '--pred', odd, '--json');
    expect(json).toMatch(/^[\n -~]*$/);
    expect(JSON.parse(json).flagged.extra).toEqual([qid]);
  });

  it.each([
    [['--pred', join(folder, 'none')], 'none: no such file'],
    [['--pred', folder], 'this is a folder'],
    [['--pred', file('packed.gz', Uint8Array.of(0x1f, 0x8b, 8))], 'packed.gz, line 1: this is not UTF-8 text'],
    [['--pred', truth], 'no record has pred_relevant_windows'],
    [['--pred', weak, '--pred', fair], '28.jsonl, line 1: duplicate qid 0, first used at'],
    [['--pred', weak, '--level', '95'], 'level must lie between 0 and 1'],
    [['--pred', weak, '--seed', 'x'], 'It must be a number'],
    [['--pred', weak, '--protocol', 'coco'], 'Allowed choices are vtg, moment-detr'],
  ])('refuses bad input %#', async (args, message) => {
    await expect(vtg('score', '--truth', truth, ...args)).rejects.toThrow(message);
  });
});

describe('vtg compare', () => {
  const compare = (...args: string[]) => vtg('compare', '--truth', truth, '--metric', 'MR-full-R1@0.5', ...args);
  const systems = ['--pred', `base=${weak}`, '--pred', `new=${fair},${good}`];

  it('prints Markdown', async () => {
    expect((await compare(...systems, '--resamples', '0')).split('\n').slice(0, 6)).toEqual([
      '| System        |       R1@0.5 |',
      '| ------------- | -----------: |',
      '| base          |        25.00 |',
      '| new (2 seeds) | 75.00 ± 7.07 |',
      '| new vs base   |       +50.00 |',
      '',
    ]);
    const text = await compare(...systems);
    expect(text).toMatch(/\| 95% interval +\| \[3\d\.\d\d, 6\d\.\d\d\] \|\n\| p +\| +0\.002 \|/);
    expect(text).toContain('- Predictions of new, run 2: 0 missing, 0 extra, 0 malformed.');
  });

  it('prints LaTeX', async () => {
    const text = await compare(...systems, '--format', 'latex');
    expect(text).toMatch(/^% Protocol vtg/);
    expect(text).toContain('\\begin{tabular}{lr}\n\\toprule\nSystem & R1@0.5 \\\\\n\\midrule\nbase & $25.00$ \\\\');
    expect(text).toContain('new (2 seeds) & $75.00 \\pm 7.07$ \\\\');
    expect(text).toContain('\n95\\% interval & ');
  });

  it("keeps a system's name as text", async () => {
    const named = ['--pred', weak, '--pred', `[a_b|c] & <i>\n50%=${fair}`];
    expect(await compare(...named)).toContain('| \\[a\\_b\\|c\\] \\& \\<i>\\\\u000a50% ');
    expect(await compare(...named, '--format', 'latex')).toContain(
      '\n{[}a\\_b\\textbar{}c] \\& \\textless{}i\\textgreater{}\\textbackslash{}u000a50\\% & ',
    );
  });

  it('takes seeds by a repeated name, pools with a plus, and leaves a real path whole', async () => {
    const spelled = [
      '--pred',
      `base=${file('lr=1,b+c', jsonLines(finding(10)))}`,
      '--pred',
      `new=${halves('p', finding(28)).join('+')}`,
      '--pred',
      `new=${good}`,
    ];
    expect(await compare(...spelled, '--json')).toBe(await compare(...systems, '--json'));
  });

  it('refuses one system, an empty name and an unknown figure', async () => {
    await expect(compare('--pred', `a=${weak},${fair}`)).rejects.toThrow('two systems or more');
    await expect(compare('--pred', weak, '--pred', `=${fair}`)).rejects.toThrow('a name or a file is empty');
    await expect(compare(...systems, '--metric', 'F1')).rejects.toThrow('Not every run has the figure "F1"');
  });
});
