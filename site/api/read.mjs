import { join } from 'node:path';
import { Application, Converter, Logger, LogLevel, ReflectionKind, TSConfigReader } from 'typedoc';
import { commentProblems, nameParameters } from './comments.mjs';
import { describeEntries } from './describe.mjs';
import { findRealDefaults } from './real-defaults.mjs';

/** The blocks of pretrained networks, which users reach through a network's fields and never make. */
const NETWORK_PARTS = [
  'BertEmbeddings',
  'BertLayer',
  'LlamaDecoderLayer',
  'RmsNorm',
  'SiglipEncoder',
  'SiglipPoolingHead',
  'WhisperDecoderLayer',
  'WhisperEncoder',
  'SiglipVisionEmbeddings',
];

class ProblemLogger extends Logger {
  problems = [];

  log(message, level) {
    if (level >= LogLevel.Warn) this.problems.push(message);
  }
}

/** Reads the public API with TypeDoc. It gives `api`, which is plain data, and the `problems` of its doc comments. */
export async function readApi(root, entries) {
  const app = await Application.bootstrap(
    {
      name: 'vtg',
      tsconfig: join(root, 'tsconfig.json'),
      entryPoints: entries.map(({ source }) => source),
      alwaysCreateEntryPointModule: true,
      readme: 'none',
      skipErrorChecking: true,
      excludeExternals: true,
      excludeInternal: true,
      validation: { notExported: true, invalidLink: true, invalidPath: false },
      disableGit: true,
      displayBasePath: root,
      sourceLinkTemplate: '{path}',
      sort: ['source-order'],
      sortEntryPoints: false,
    },
    [new TSConfigReader()],
  );
  const logger = new ProblemLogger();
  app.logger = logger;
  let realDefaults;
  // TypeDoc drops a tag such as `@param inputs.video` if the parameter's type has a name.
  const parameterTags = new Map();
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project, programs }) => {
    for (const [at, entry] of project.getChildrenByKind(ReflectionKind.Module).entries()) entry.name = entries[at].name;
    nameParameters(project);
    for (const signature of project.getReflectionsByKind(ReflectionKind.SomeSignature))
      parameterTags.set(signature, signature.comment?.getTags('@param') ?? []);
    realDefaults = findRealDefaults(programs[0], root);
  });

  const project = await app.convert();
  if (!project) throw new Error(`TypeDoc could not read the packages. ${logger.problems.join('\n')}`);
  // TypeDoc reports a type that is mentioned but not exported only if it is of the project's own package.
  for (const name of new Set(entries.map(({ name }) => name.split('/').slice(0, 2).join('/')))) {
    project.packageName = name;
    app.options.setValue('intentionallyNotExported', name === '@vtg/models' ? NETWORK_PARTS : []);
    app.validate(project);
  }
  const api = describeEntries(project, { realDefaults, parameterTags });
  return { api, problems: [...commentProblems(project), ...new Set(logger.problems)] };
}
