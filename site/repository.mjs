import { spawnSync } from 'node:child_process';

/**
 * Where the project is published: as GitHub Actions say, or else a clone's `origin` on GitHub. It is undefined if
 * neither does. Only the owner and the name are taken from `origin`, which may hold a token or a local path.
 */
export function findRepository(root, env = process.env) {
  const origin = () => spawnSync('git', ['remote', 'get-url', 'origin'], { cwd: root, encoding: 'utf8' }).stdout ?? '';
  const name =
    env.GITHUB_REPOSITORY ||
    /^(?:[a-z]+:\/\/)?(?:[^@/]*@)?github\.com[:/]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?\s*$/.exec(origin())?.[1];
  if (!name) return undefined;
  const url = `${env.GITHUB_SERVER_URL || 'https://github.com'}/${name}`;
  return { name, url, files: `${url}/blob/${env.GITHUB_SHA || 'HEAD'}/` };
}
