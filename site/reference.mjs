import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Application, Converter, JSX, Logger, LogLevel, ReflectionKind, TSConfigReader } from 'typedoc';
import { commentProblems, completeExamples, nameParameters } from './comments.mjs';
import { renderEquations } from './equations.mjs';
import { arrangeGuides, linkToRepository } from './guides.mjs';

/** The blocks of pretrained networks, which users reach through a network's fields and never make. */
const NETWORK_PARTS = [
  'BertEmbeddings',
  'BertLayer',
  'LlamaDecoderLayer',
  'RmsNorm',
  'SiglipEncoder',
  'SiglipPoolingHead',
  'SiglipVisionEmbeddings',
];

class ProblemLogger extends Logger {
  problems = [];

  log(message, level) {
    if (level >= LogLevel.Warn) this.problems.push(message);
  }
}

/**
 * Writes TypeDoc's pages for the entries and the guides, with the root's README in front, and gives what is wrong.
 *
 * @param site.repository - The URL under which the root's files can be read. It ends with a slash.
 * @param site.links - Further links for the navigation, by their text.
 */
export async function buildReference({ root, entries, guides, out, repository, links = {} }) {
  const app = await Application.bootstrap(
    {
      name: 'vtg',
      tsconfig: join(root, 'tsconfig.json'),
      entryPoints: entries.map(({ source }) => source),
      alwaysCreateEntryPointModule: true,
      readme: join(root, 'README.md'),
      projectDocuments: guides.map((guide) => join(root, guide)),
      skipErrorChecking: true,
      excludeExternals: true,
      excludeInternal: true,
      validation: { notExported: true, invalidLink: true, rewrittenLink: true, invalidPath: false },
      disableGit: true,
      displayBasePath: root,
      sourceLinkTemplate: `${repository}{path}#L{line}`,
      sort: ['kind', 'alphabetical'],
      kindSortOrder: ['Document', 'Module', 'Class', 'Function', 'Variable', 'Interface', 'TypeAlias'],
      sortEntryPoints: false,
      headings: { readme: false, document: false },
      highlightLanguages: ['bash', 'c', 'csv', 'html', 'javascript', 'json', 'jsonl', 'python', 'typescript', 'yaml'],
      ignoredHighlightLanguages: ['math'],
      customCss: fileURLToPath(new URL('style.css', import.meta.url)),
      navigation: { includeFolders: false },
      hideGenerator: true,
    },
    [new TSConfigReader()],
  );
  const logger = new ProblemLogger();
  app.logger = logger;
  renderEquations(app);
  // TypeDoc's own option for links would not make them relative to each page.
  app.renderer.hooks.on('sidebar.begin', ({ relativeURL }) => {
    const anchors = Object.entries(links).map(([text, url]) =>
      JSX.createElement('a', { href: relativeURL(url) }, text),
    );
    return JSX.createElement('nav', { class: 'tsd-navigation site-links', 'aria-label': 'Try it' }, ...anchors);
  });
  app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }) => {
    for (const [at, entry] of project.getChildrenByKind(ReflectionKind.Module).entries()) entry.name = entries[at].name;
    nameParameters(project);
  });

  const project = await app.convert();
  if (!project) return logger.problems;
  // TypeDoc reports a type that is mentioned but not exported only if it is of the project's own package.
  for (const name of new Set(entries.map(({ name }) => name.split('/').slice(0, 2).join('/')))) {
    project.packageName = name;
    app.options.setValue('intentionallyNotExported', name === '@vtg/models' ? NETWORK_PARTS : []);
    app.validate(project);
  }
  const problems = commentProblems(project);
  completeExamples(project);
  arrangeGuides(project);
  linkToRepository(project, root, repository);
  await app.generateDocs(project, out);
  return [...problems, ...new Set(logger.problems)];
}
