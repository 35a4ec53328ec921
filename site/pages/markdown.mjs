import { tex } from '@mdit/plugin-tex';
import Slugger from 'github-slugger';
import katex from 'katex';
import MarkdownIt from 'markdown-it';
import { codeBlock, importsOf } from './code.mjs';
import { fromRoot, html, raw } from './html.mjs';
import { arrangeTables, tablesOf, textOf } from './tables.mjs';

/** In a column of such a heading, a plain word is an export. */
const CODE_COLUMN = /^(Code|Functions?|Ops?|Layers?|From code)$/;
const OPTION_COLUMN = /^(Options?|Keys?|Flags?|Fields?|Settings?|Default|\w+\.)$/;

function renderEquation(source, displayMode, env) {
  try {
    const equation = katex.renderToString(source, { displayMode, strict: 'error' });
    return displayMode ? `<div class="equation" tabindex="0" data-unsearched>${equation}</div>` : equation;
  } catch (error) {
    env.problems.push(`A broken equation: ${error.message}`);
    return '';
  }
}

/** Gives headings the anchors that GitHub gives them. */
function nameHeadings({ tokens }) {
  const slugger = new Slugger();
  for (const [at, token] of tokens.entries())
    if (token.type === 'heading_open') token.attrSet('id', slugger.slug(textOf(tokens[at + 1])));
}

/** Tells each piece of code its section and its column, and whether it is inside a link or a heading. */
function placeCode({ tokens }) {
  const columns = new Map(
    tablesOf(tokens).flatMap(({ rows }) =>
      rows.flatMap(({ cells }) => cells.map(({ inline, column }) => [inline, column])),
    ),
  );
  let section;
  for (const [at, token] of tokens.entries()) {
    if (token.type === 'heading_open') section = { id: token.attrGet('id'), title: textOf(tokens[at + 1]) };
    if (token.type === 'fence') token.meta = { section };
    let depth = tokens[at - 1]?.type === 'heading_open' ? 1 : 0;
    for (const child of token.children ?? []) {
      if (child.type.startsWith('link_')) depth += child.nesting;
      if (child.type === 'code_inline')
        child.meta = { isLinkable: depth === 0, column: columns.get(token) ?? '', section, row: token.meta?.row };
    }
  }
}

function renderCode({ content, meta = {} }, env) {
  const code = html`<code${raw(content.length <= 24 ? ' class="short"' : '')}>${content}</code>`;
  const isMeant = (name) =>
    CODE_COLUMN.test(meta.column) || (!OPTION_COLUMN.test(meta.column) && env.imported.includes(name));
  const found = meta?.isLinkable && env.names.find(content, isMeant);
  if (!found || found.url === env.url) return code;
  if (found.item) env.onMention?.(found.item, { section: meta.section, row: meta.row });
  return html`<a href="${fromRoot(found.url)}">${code}</a>`;
}

function renderFence({ info, content, meta }, env) {
  if (info === 'math') return renderEquation(content, true, env);
  for (const name of importsOf(content)) {
    const { item } = env.names.find(name, () => true) ?? {};
    if (item) env.onMention?.(item, meta);
  }
  return codeBlock(content, info.split(' ')[0], env.names.urlOf);
}

/** Sends links and pictures through `env.resolve`. A link that has no address on the site keeps its text and its path. */
function resolveLinks({ tokens, env, Token }) {
  for (const { children } of tokens.filter((token) => token.children)) {
    for (const [at, token] of children.entries()) {
      const attribute = { link_open: 'href', image: 'src' }[token.type];
      if (!attribute) continue;
      const { url, path } = env.resolve(token.attrGet(attribute));
      if (url) token.attrSet(attribute, url);
      else {
        const end = children.findIndex(({ type }, other) => other > at && type === 'link_close');
        const isNamed = textOf({ children: children.slice(at, end) }).includes(path.split('/').at(-1));
        token.hidden = true;
        children[end] = Object.assign(new Token('html_inline', '', 0), {
          content: isNamed ? '' : String(html` (<code>${path}</code>)`),
        });
      }
    }
  }
}

const markdown = new MarkdownIt({ html: true }).use(tex, { mathFence: false, render: renderEquation });
markdown.core.ruler.push('site', (state) => {
  state.env.imported = state.tokens.filter(({ type }) => type === 'fence').flatMap(({ content }) => importsOf(content));
  for (const step of [nameHeadings, arrangeTables, placeCode, resolveLinks]) step(state);
});
Object.assign(markdown.renderer.rules, {
  code_inline: (tokens, at, _, env) => String(renderCode(tokens[at], env)),
  fence: (tokens, at, _, env) => String(renderFence(tokens[at], env)),
  heading_close(tokens, at) {
    const { tag } = tokens[at];
    const permalink = html`<a class="permalink" href="#${tokens[at - 2].attrGet('id')}" aria-label="Link to this section"></a>`;
    return `${tag === 'h1' ? '' : permalink}</${tag}>\n`;
  },
  table_open: (tokens, at, options, _, self) =>
    `<div class="table" tabindex="0">${self.renderToken(tokens, at, options)}`,
  table_close: () => '</table></div>\n',
});

/**
 * Renders a guide or a doc comment. Equations are rendered here, so a page needs no script for them.
 *
 * @param env.url - The page's own address, which is not linked.
 * @param env.names - Finds the pages of public names.
 * @param env.resolve - Gives a link's `url` on the site, or else the `path` of the file that it names.
 * @param env.onMention - Hears of each export that is named or imported, with its `section` and any `row` of equations.
 * @param env.problems - Is added to.
 */
export const renderMarkdown = (text, env) => raw(markdown.render(text, { ...env }));

/** The same for a line, with no paragraph around it. */
export const renderLine = (text, env) => raw(markdown.renderInline(text, { ...env }));
