// `node package-check.mjs FOLDER`: checks each package's tarball in that folder.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const packed = resolve(process.argv[2]);
const read = (...path) => readFileSync(join(...path), 'utf8');
const workspace = JSON.parse(read(root, 'package.json'));

function run(tool, ...args) {
  const { status, stdout, stderr } = spawnSync(join(root, 'node_modules/.bin', tool), args, { encoding: 'utf8' });
  assert.equal(status, 0, `${tool} ${args.join(' ')}\n${stdout}${stderr}`);
}

function checkSourceMap(file) {
  const [, name] = read(file).match(/\/\/# sourceMappingURL=(.+)\s*$/) ?? assert.fail(`${file} names no source map.`);
  const { sources, sourcesContent } = JSON.parse(read(dirname(file), name));
  const lacking = sources.filter((source, at) => source.endsWith('.ts') && !sourcesContent[at]);
  assert.deepEqual(lacking, [], `The map of ${file} must carry its sources, which are not packed.`);
}

function checkDependencies({ name, dependencies = {}, peerDependencies = {}, peerDependenciesMeta }) {
  for (const dependency of Object.keys(dependencies)) {
    assert.ok(!dependency.startsWith('@vtg/'), `${name} must name ${dependency} as an optional peer.`);
    assert.ok(dependency in workspace.dependencies, `For installs by git URL, the root must depend on ${dependency}.`);
  }
  for (const [peer, version] of Object.entries(peerDependencies).filter(([peer]) => peer.startsWith('@vtg/'))) {
    assert.ok(peerDependenciesMeta[peer]?.optional, `${name} must name ${peer} as an optional peer.`);
    assert.equal(version, workspace.version, `${name} asks for another version of ${peer}.`);
  }
}

for (const name of readdirSync(join(root, 'packages'))) {
  const tarball = join(packed, `vtg-${name}-${workspace.version}.tgz`);
  const folder = mkdtempSync(join(packed, `${name}-`));
  execFileSync('tar', ['-xzf', tarball, '-C', folder, '--strip-components=1']);

  assert.ok(existsSync(join(folder, 'README.md')), `@vtg/${name} has no README.`);
  // pnpm packs the root's licence into each package.
  assert.equal(read(folder, 'LICENSE'), read(root, 'LICENSE'));
  checkDependencies(JSON.parse(read(folder, 'package.json')));
  for (const file of readdirSync(join(folder, 'dist'), { recursive: true })) {
    if (/\.c?js$/.test(file)) checkSourceMap(join(folder, 'dist', file));
  }
  run('publint', '--strict', tarball);
  run('attw', '--format', 'ascii', '--no-definitely-typed', tarball);
  console.log(`@vtg/${name} passes`);
}
