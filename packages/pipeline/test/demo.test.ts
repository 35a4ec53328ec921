import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { vtg } from './run-vtg.js';

test('the demo refuses an --out that is a file or holds one, and leaves it alone', async () => {
  const folder = folderWith({ 'notes.txt': 'mine' });
  await expect(vtg('demo', '--out', folder)).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await expect(vtg('demo', '--out', join(folder, 'notes.txt'))).rejects.toMatchObject({
    code: 'WRITE_FAILED',
    message: expect.stringContaining('a file stands where a folder is needed'),
  });
  expect(readdirSync(folder)).toEqual(['notes.txt']);
});
