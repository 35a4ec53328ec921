import { onTestFinished, vi } from 'vitest';
import { startHub } from '../../../test/mock-hub.js';
import { folderWith } from '../../../test/scratch.js';

/** For one test, makes a local hub with these models the only one, and gives the user an empty Hugging Face cache. */
export async function serveHub(models) {
  const hub = await startHub(models);
  for (const [name, value] of Object.entries(hub.environment(folderWith()))) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    return hub.stop();
  });
  return hub;
}
