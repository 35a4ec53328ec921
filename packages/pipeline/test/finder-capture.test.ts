import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { version1 } from './version-1.js';

const { file } = version1();
const open = (more) =>
  createFinder({ model: file('vslnet-words.safetensors'), cache: file('cache'), threads: 1, ...more });

test('searches side by side each get their own traces, and the answers of a finder that captures nothing', async () => {
  const [plain, tracing] = [await open(), await open({ capture: ['fuser.highlight'] })];
  const ask = async (finder, query) => {
    using video = await finder.index(file('videos/a.srt'));
    return await video.search(query, { minScore: 0 });
  };
  const queries = ['door', 'book'];
  const searches = await Promise.all(queries.map((query) => ask(tracing, query)));
  for (const [at, { traces, ...search }] of searches.entries()) {
    expect(search).toEqual(await ask(plain, queries[at]));
    expect(traces).toMatchObject([{ name: 'fuser.highlight', step: search.saliency.step }]);
    // VSLNet's saliency is the sigmoid of this layer.
    const scores = traces[0].rows[0].map((logit) => expect.closeTo(1 / (1 + Math.exp(-logit)), 6));
    expect(search.saliency.scores).toEqual(scores);
  }
  expect(searches[0].traces).not.toEqual(searches[1].traces);
  await Promise.all([plain.dispose(), tracing.dispose()]);
});

test.each([
  [{ capture: ['fuser.nothing'] }, '"fuser" holds: fuser.encoder, '],
  [{ capture: 'fuser' }, "a list of modules' paths"],
  [{ capture: ['fuser'], model: undefined }, 'needs a trained model'],
])('%j is refused before any video is read', (options, message) => expect(open(options)).rejects.toThrow(message));
