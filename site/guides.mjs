import { relative } from 'node:path';

const PICTURE = /\.(svg|png|jpe?g|gif|webp)$/;

/** Names each guide by its heading, and orders them as the front page mentions them. */
export function arrangeGuides(project) {
  const mentioned = project.readme.map(
    ({ kind, target }) => kind === 'relative-link' && project.files.resolve(target, project),
  );
  const place = (guide) => mentioned.lastIndexOf(guide) + 1 || Number.MAX_SAFE_INTEGER;
  const guides = project.documents.toSorted((a, b) => place(a) - place(b));
  for (const guide of guides)
    guide.name = /^# (.*)/.exec(guide.content.map(({ text }) => text).join(''))?.[1].replaceAll('`', '') ?? guide.name;
  project.childrenIncludingDocuments = [...guides, ...project.children];
}

/** Leads links to code into the repository, which shows it. TypeDoc would copy it into the site, as a download. */
export function linkToRepository(project, root, repository) {
  for (const parts of [project.readme, ...project.documents.map(({ content }) => content)]) {
    for (const [at, { kind, target, targetAnchor }] of parts.entries()) {
      const path = kind === 'relative-link' && project.files.resolve(target, project);
      if (typeof path !== 'string' || PICTURE.test(path)) continue;
      parts[at] = {
        kind: 'text',
        text: `${repository}${relative(root, path)}${targetAnchor ? `#${targetAnchor}` : ''}`,
      };
    }
  }
}
