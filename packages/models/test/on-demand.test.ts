import { expect, test } from 'vitest';
import { OnDemand } from '../src/encoders/on-demand.js';

test("a caller that aborts does not wait for another's download, and its batch is never run", async () => {
  const ran = [];
  let arrive = (_) => undefined;
  const download = new Promise((resolve) => {
    arrive = resolve;
  });
  const network = new OnDemand(() => download);
  const controller = new AbortController();
  const [first, second] = [network.run([1]), network.run([2], controller.signal)];
  controller.abort(new Error('too late'));
  await expect(second).rejects.toThrow('too late');
  arrive({ run: async (batch) => ran.push(...batch), dispose() {} });
  await Promise.all([first, network.unload()]);
  expect(ran).toEqual([1]);
});
