import hljs from 'highlight.js/lib/common';
import { fromRoot, html, raw } from './html.mjs';

const LABELS = {
  js: 'JavaScript',
  ts: 'TypeScript',
  sh: 'Shell',
  bash: 'Shell',
  json: 'JSON',
  jsonl: 'JSON Lines',
  yaml: 'YAML',
  csv: 'CSV',
  python: 'Python',
  html: 'HTML',
};

/** A comment or a string, a tag or an entity, or else a name that is neither a member nor a key. */
const NAME =
  /<span class="hljs-(?:comment|string|attr|property)">[^<]*|<[^>]*>|&#?\w+;|(?<!\w\.(?:<[^>]*>)?)\b([A-Za-z]\w*)\b(?!\??:)/g;

/** Links the names in a piece of HTML for which `urlOf` has an address. */
function linkNames(markup, urlOf) {
  return raw(
    String(markup).replace(NAME, (match, name) => {
      const url = name && urlOf(name);
      return url ? `<a href="${fromRoot(url)}">${name}</a>` : match;
    }),
  );
}

/** The names that a program imports from our packages. */
export const importsOf = (code) =>
  [...code.matchAll(/import (?:type )?\{([^}]*)\} from '@vtg\//g)].flatMap(([, names]) => names.match(/\w+/g));

function highlight(code, language) {
  return hljs.getLanguage(language) ? hljs.highlight(code, { language }).value : html`${code}`;
}

/** A block with its language and a button that copies it. What it imports from our packages is linked. */
export function codeBlock(code, language, urlOf) {
  const imported = importsOf(code);
  const body = linkNames(highlight(code.trimEnd(), language), (name) => imported.includes(name) && urlOf(name));
  return html`<div class="code"><div class="code-bar" data-unsearched><span>${LABELS[language] ?? 'Text'}</span><button type="button" class="copy">Copy</button></div><pre tabindex="0"${language in LABELS && raw(' class="wrapped"')}><code>${body}</code></pre></div>`;
}

const typeUrls = (urlOf) => (name) => /^[A-Z]/.test(name) && urlOf(name);

/** A type as the source writes it. TypeDoc uses double quotes, and fills in the defaults of generics. */
const asWritten = (type) => type.replaceAll('"', "'").replace(/<(Rank|ArrayBufferLike)>/g, '');

export const typeCode = (type, urlOf) =>
  html`<code class="type">${linkNames(html`${asWritten(type)}`, typeUrls(urlOf))}</code>`;

export const declarationBlock = (code, urlOf) =>
  html`<pre class="declaration" data-unsearched><code>${linkNames(highlight(asWritten(code), 'ts'), typeUrls(urlOf))}</code></pre>`;
