import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { printable, printableJson, warnOnConsole } from '../src/report/printable.js';
import { BIN, toLines } from './run-vtg.js';

const HOSTILE = 'a\u001b[2J\u009b2J\u007f\u202e\u2066\u2028\r\nb';
const RAW = /(?!\n)[\p{Cc}\p{Bidi_Control}\p{Zl}]/u;

test('control and direction characters are escaped, and JSON still parses to them', () => {
  expect(printable(HOSTILE)).toBe(String.raw`a\u001b[2J\u009b2J\u007f\u202e\u2066\u2028\u000d\u000ab`);
  const value = { [HOSTILE]: [`\\${HOSTILE}`, 'é猫😀'] };
  for (const json of [printableJson(value), printableJson(value, 2)]) {
    expect(json).not.toMatch(RAW);
    expect(JSON.parse(json)).toEqual(value);
  }
});

test("the library's default warnings are escaped too", () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  warnOnConsole(HOSTILE);
  expect(warn.mock.calls).toEqual([[printable(HOSTILE)]]);
  warn.mockRestore();
});

/** Runs the built command as `script` says, where it is `"$@"`. */
function inShell(script, args, env = {}) {
  const record = { vid: HOSTILE, query: HOSTILE, duration: 9, relevant_windows: [[1, 2]] };
  const cwd = folderWith({
    truth: toLines([1, HOSTILE].map((qid) => ({ qid, ...record }))),
    pred: toLines([{ qid: 1, pred_relevant_windows: [[1, 2]] }]),
  });
  const options = { cwd, encoding: 'utf8', env: { ...process.env, ...env } };
  return { cwd, ...spawnSync('sh', ['-c', script, 'sh', process.execPath, BIN, ...args], options) };
}
const SCORE = ['score', '--truth', 'truth', '--pred', 'pred'];

test.each([
  [SCORE],
  [[...SCORE, '--json']],
  [[...SCORE, `--${HOSTILE}`]],
  [[...SCORE, '--protocol', HOSTILE]],
  [[...SCORE, '--durations', HOSTILE], { VTG_DEBUG: '1' }],
  [['compare', '--truth', 'truth', '--pred', `${HOSTILE}=pred`, '--pred', 'pred']],
  [['vocabulary', '--train', 'truth', '--queries', 'truth']],
])("users' text reaches the terminal escaped (%#)", (args, env) => {
  const { stdout, stderr } = inShell('"$@"', args, env);
  expect(stdout + stderr).toContain('\\u202e');
  expect(stdout + stderr).not.toMatch(RAW);
});

const PREDICT = ['predict', '--queries', 'truth', '--features', '.'];

test('a command that imports its packages late runs with its output piped', () => {
  expect(inShell('"$@" 2>&1 | cat', [...PREDICT, 'run']).stdout).toBe('vtg: run: no such run folder or checkpoint.\n');
});

test('a reader that leaves early is no failure', () => {
  expect(inShell('{ "$@"; echo "exit $?" >&2; } | true', [...SCORE, '--json']).stderr).not.toMatch(
    /vtg:|Error|exit [^0]/,
  );
});

test.each([
  [['score', '--pred', 'pred', '--truth']],
  [['train', '--model', 'vslnet', '--train', 'truth', '--text', 'truth', '--out', 'run', '--features']],
  [PREDICT],
])('a name that is not UTF-8 is given as the cause (%#)', (args) => {
  const { status, stderr } = inShell(String.raw`"$@" "$(printf 'caf\351')"`, args);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/vtg: caf.* UTF-8.*ename it/) });
});

describe.skipIf(!existsSync('/dev/full'))('output that cannot be written gives one message and exit code 1', () => {
  test.each([[SCORE], [['--help']]])('on a full device (%#)', (args) => {
    expect(inShell('"$@" > /dev/full', args)).toMatchObject({
      status: 1,
      stderr: 'vtg: the output is incomplete: no space left on device.\n',
    });
  });

  test('when only a part fits', () => {
    const { status, stderr, cwd } = inShell('ulimit -f 1; "$@" > out', [...SCORE, '--json']);
    expect(readFileSync(join(cwd, 'out')).length).toBeGreaterThan(0);
    expect({ status, stderr }).toEqual({ status: 1, stderr: 'vtg: the output is incomplete: file too large.\n' });
  });
});
