/** What each package may import; see docs/architecture.md. */
const below = {
  metrics: [],
  core: ['metrics'],
  kernels: ['core', 'metrics'],
  models: ['core', 'metrics'],
  f2g: ['models', 'core', 'metrics'],
  hero: ['core', 'metrics'],
  pipeline: ['f2g', 'hero', 'kernels', 'models', 'core', 'metrics'],
  library: ['pipeline', 'core', 'metrics'],
};
/** The one import upwards: `vtg library` loads its package on demand. */
const libraryCommands = '^packages/pipeline/src/commands/library/';
const entries = '(index|internal|node|testing|webgpu)\\.ts$';
const nodeOnly =
  '^packages/(library/|core/src/node|models/src/((hub|weights)/)?node|kernels/src/(index|node)|pipeline/src/(cli|commands|extract|index|internal|node|(encoders|finder|onnx|results|video)/node))';

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    ...Object.entries(below).map(([name, allowed]) =>
      rule(
        `${name}-imports-down-through-public-entries`,
        { path: `^packages/${name}/`, pathNot: libraryCommands },
        { path: '^packages/', pathNot: [`^packages/${name}/`, ...allowed.map((a) => `^packages/${a}/src/${entries}`)] },
      ),
    ),
    rule(
      'library-commands-import-public-entries',
      { path: libraryCommands },
      { path: '^packages/', pathNot: ['^packages/pipeline/', `^packages/[^/]+/src/${entries}`] },
    ),
    rule(
      'siblings-by-name',
      { path: '^packages/([^/]+)/' },
      { path: '^packages/', pathNot: '^packages/$1/', dependencyTypesNot: ['aliased'] },
    ),
    rule(
      'only-the-command-imports-commands',
      { pathNot: 'pipeline/src/(cli|commands)' },
      { path: 'pipeline/src/commands' },
    ),
    rule('metrics-without-tfjs', { path: '^packages/metrics/' }, { path: '@tensorflow' }),
    rule('node-modules-behind-node-entries', { pathNot: nodeOnly }, { dependencyTypes: ['core'] }),
    // Bundlers replace the kernels' entry by its `browser` condition.
    rule('node-code-behind-node-entries', { pathNot: nodeOnly }, { path: nodeOnly, pathNot: 'kernels/src/index' }),
    rule(
      'declared-dependencies',
      {},
      { dependencyTypes: ['npm-no-pkg', 'npm-unknown'], dependencyTypesNot: ['npm-peer'] },
    ),
    rule('resolvable', {}, { couldNotResolve: true }),
    rule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
