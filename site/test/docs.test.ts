/**
 * The code in the README, the guides and the doc comments is type-checked, and run on the built packages.
 *
 * - Each `js` or `ts` block is a complete ES module that ends by itself.
 * - A block whose first line starts with `// In a browser` or `// In a worker` is only type-checked.
 * - An `@example` leaves out its imports, and may use a batch called `video` and `query` (see `../examples.mjs`).
 * - A line such as `x.shape; // [2, 9]` is asserted.
 *
 * They all run in one folder, which holds:
 *
 * - `demo/`, from `vtg demo --out demo`. Its videos are `test-0`, `test-1`, and so on.
 * - That data again, as `DIR` (with a video `kitchen` too), `glove.txt`, `train.jsonl`, `val.jsonl` and `test.jsonl`.
 * - `RUN` (HERO) and `F2G_RUN`, briefly trained on it, and HERO's `preds.jsonl` for `test.jsonl`.
 * - `talk.mp4`, 30 s of plain colours, and `talk.srt`. `podcast.mp3` has 12 s of speech.
 * - Tiny stand-ins for SmolLM2 and SmolVLM2. Other models are downloaded to the Hugging Face cache.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useFastBackend } from '@vtg/kernels';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../test/scratch.js';
import { furnish, node } from './docs-folder.js';
import { examplePrograms, guidePrograms, type Program, runnable, typeChecker } from './docs-programs.js';

const folder = folderWith();

function written({ place, code, language }: Program) {
  const stem = join(folder, place.replace(/\W/g, '-'));
  const [source, script] = [`${stem}.m${language}`, `${stem}.run.mjs`];
  writeFileSync(source, code);
  writeFileSync(script, runnable(code));
  return { place, source, script, inNode: !/^\/\/ In a (browser|worker)/.test(code) };
}

const guides = guidePrograms().map(written);
const examples = (await examplePrograms()).map(written);
const wrong = {
  type: written({ place: 'type', language: 'js', code: "import { iou } from '@vtg/metrics';\niou(1, 2);" }),
  shape: written({ place: 'shape', language: 'ts', code: 'const x = { shape: [2, 9] };\nx.shape; // [9, 2]' }),
};
const each = (programs: typeof guides) => test.each(programs.map((program) => [program.place, program] as const));

let typeErrors: (file: string) => string[];

beforeAll(async () => {
  await furnish(folder);
  typeErrors = typeChecker([...guides, ...examples, wrong.type].map(({ source }) => source));
});

test('there are programs, and wrong ones fail', async () => {
  expect(Math.min(guides.length, examples.length)).toBeGreaterThan(0);
  expect(typeErrors(wrong.type.source)).toEqual([expect.stringMatching(/^line 2: .*'Span'/)]);
  await expect(node(folder, wrong.shape.script)).rejects.toThrow('AssertionError');
});

describe('guides', () => {
  each(guides)('%s', async (_, { source, script, inNode }) => {
    expect(typeErrors(source)).toEqual([]);
    if (inNode) await node(folder, script);
  });
});

// These are many and small, so they share this process.
describe('doc comments', () => {
  beforeAll(async () => {
    process.chdir(folder);
    vi.stubEnv('VTG_CACHE', join(folder, '.cache'));
    await useFastBackend();
  });

  each(examples)('%s', async (_, { source, script }) => {
    expect(typeErrors(source)).toEqual([]);
    await import(script);
  });
});
