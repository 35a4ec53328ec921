// The page of one class, function, constant or type.
import { summaryOf } from '../api/catalog.mjs';
import { explain } from '../api/stated-defaults.mjs';
import { codeBlock, declarationBlock, typeCode } from './code.mjs';
import { breakable, fromRoot, heading, html, link } from './html.mjs';
import { renderLine, renderMarkdown } from './markdown.mjs';
import { anchorOf } from './names.mjs';

/** A longer signature has a line for each parameter. */
const LINE = 84;

/** What a doc comment is rendered with, on the page at `url`. */
export function commentEnv({ names, problems }, url) {
  const resolve = (href) => ({ url: href.startsWith('api:') ? fromRoot(names.urlOf(href.slice(4))) : href });
  return { url, names, problems, resolve };
}

function signatureText(start, { generics, parameters, type }, hasResult = true) {
  const list = parameters.map((each) => `${each.name}${each.isOptional ? '?' : ''}: ${each.type}`);
  const written = (inside) => `${start}${generics}(${inside})${hasResult ? `: ${type}` : ''}`;
  const line = written(list.join(', '));
  return line.length <= LINE || list.length === 0 ? line : written(`\n  ${list.join(',\n  ')},\n`);
}

/** Each row has a name with its type, a default, and a meaning. Columns that would be empty are left out. */
function fieldTable(fields, env, { title, isInput, idOf }) {
  if (fields.length === 0) return undefined;
  const rows = fields.map((field) => ({ ...field, ...explain(field, isInput) }));
  const hasDefaults = rows.some(({ shown }) => shown);
  const hasOptional = rows.some(({ isOptional }) => isOptional);
  const hasMeanings = rows.some(({ meaning }) => meaning);
  const row = ({ name, type, isOptional, shown, meaning }) => {
    const mark = !isInput && isOptional ? '?' : '';
    const fallback = isInput && hasOptional && html`<span class="note">${isOptional ? 'optional' : 'required'}</span>`;
    return html`<tr${idOf && html` id="${idOf(name)}"`}>
<td><code class="name">${breakable(name)}${!hasDefaults && isOptional ? '?' : mark}</code> ${typeCode(type, env.names.urlOf)}</td>
${hasDefaults && (shown ? html`<td data-label="Default">${renderLine(shown, env)}</td>` : html`<td>${fallback}</td>`)}
${hasMeanings && html`<td>${(meaning.includes('\n- ') ? renderMarkdown : renderLine)(meaning, env)}</td>`}</tr>`;
  };
  return html`<div class="table"><table class="fields stacked">
<thead data-unsearched><tr><th>${title}</th>${hasDefaults && html`<th>Default</th>`}${hasMeanings && html`<th>Meaning</th>`}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></div>`;
}

/** A parameter with no comment means what its type does. */
function withMeaning(parameter, { names }) {
  const { item } = (!parameter.text && names.find(parameter.type, () => false)) || {};
  return item ? { ...parameter, text: summaryOf(item.text) } : parameter;
}

const requiredFirst = (fields) => fields.toSorted((a, b) => Boolean(a.isOptional) - Boolean(b.isOptional));

/** A row for each parameter, or for each of its fields. There is no table if it would only repeat the signature. */
function parameterTable({ parameters }, env) {
  const isAlone = parameters.length === 1;
  const rows = parameters.flatMap((parameter) => {
    const fields = requiredFirst(parameter.fields).map((field) => ({
      ...field,
      name: isAlone ? field.name : `${parameter.name}.${field.name}`,
    }));
    return fields.length === 0 || parameter.text ? [parameter, ...fields] : fields;
  });
  const isTelling = rows.some((row) => row.text || explain(row, true).shown || !parameters.includes(row));
  const title =
    isAlone && parameters[0].fields.length > 0 ? { options: 'Option', inputs: 'Input' }[parameters[0].name] : undefined;
  const explained = rows.map((row) => (parameters.includes(row) ? withMeaning(row, env) : row));
  return isTelling && fieldTable(explained, env, { title: title ?? 'Parameter', isInput: true });
}

const examplesOf = ({ examples }, env) => examples.map((code) => codeBlock(code, 'ts', env.names.urlOf));

function outcomes({ returns, throws }, env) {
  const line = (label) => (text) => html`<p><strong>${label}</strong> ${renderLine(text, env)}</p>`;
  return [...returns.map(line('Returns')), ...throws.map(line('Throws'))];
}

function methodSection({ name, isStatic, isOptional, signatures }, owner, env) {
  const start = isStatic || owner.kind === 'function' ? `${owner.name}.${name}` : `${name}${isOptional ? '?' : ''}`;
  const overload = (signature) => [
    declarationBlock(signatureText(start, signature), env.names.urlOf),
    renderMarkdown(signature.text, env),
    parameterTable(signature, env),
    outcomes(signature, env),
    examplesOf(signature, env),
  ];
  return html`<section class="member">${heading(3, anchorOf(name), html`<code>${name}</code>`)}${signatures.map(overload)}</section>`;
}

/** The declaration of an item that has no signature. */
function declarationOf({ kind, name, generics, type, bases }) {
  if (kind === 'constant') return `const ${name}: ${type}`;
  if (type) return `type ${name}${generics} =${type.length > LINE ? '\n  ' : ' '}${type}`;
  return `${kind} ${name}${generics}${bases.length > 0 ? ` extends ${bases.join(', ')}` : ''}`;
}

function inheritedLines({ inherited }, { names }) {
  const commas = (parts) => parts.flatMap((part, at) => (at > 0 ? [', ', part] : [part]));
  return [...new Set(inherited.map(({ from }) => from))].map((base) => {
    const members = inherited
      .filter(({ from }) => from === base)
      .map(({ name }) => link(names.urlOf(`${base}.${name}`), html`<code>${name}</code>`));
    return html`<p data-unsearched>From ${link(names.urlOf(base), html`<code>${base}</code>`)}: ${commas(members)}.</p>`;
  });
}

/** The rows of the guides' tables of equations that name the item. */
function equationLinks(mentions) {
  const rows = new Map(mentions.filter(({ row }) => row).map((each) => [`${each.guide.url}#${each.row.id}`, each]));
  const links = [...rows].map(([url, { guide, row }]) => link(url, `${guide.title}: ${row.title}`));
  return links.length > 0 && html`<p class="paper" data-unsearched><strong>In the paper</strong>${links}</p>`;
}

function guideLinks(mentions) {
  const useful = mentions.filter(({ guide }) => guide.name !== 'changelog');
  const sections = new Map(useful.map((each) => [`${each.guide.url}#${each.section.id}`, each]));
  const titleOf = ({ guide, section }) =>
    section.title === guide.title ? guide.title : `${guide.title}: ${section.title}`;
  return (
    sections.size > 0 &&
    html`<ul data-unsearched>${[...sections].map(([url, each]) => html`<li>${link(url, titleOf(each))}</li>`)}</ul>`
  );
}

function origin({ entry, source: { file, line }, kind, bases, contracts }, { catalog, repository, names }) {
  const { url } = catalog.entries.find(({ name }) => name === entry);
  const place = `${file}:${line}`;
  const related = (label, types) =>
    kind === 'class' && types.length > 0 && html`<li>${label} ${typeCode(types.join(', '), names.urlOf)}</li>`;
  return html`<ul class="origin" data-unsearched><li>Import from ${link(url, html`<code>${entry}</code>`)}</li>
${related('Extends', bases)}${related('Implements', contracts)}
<li>Defined in ${repository ? html`<a href="${repository.files}${file}#L${line}">${place}</a>` : place}</li></ul>`;
}

/** A class shows its options first, then an example, its own methods, and last what it inherits. */
export function itemPage(item, site) {
  const { name, kind, url, signatures } = item;
  const env = commentEnv(site, url);
  const mentions = site.mentions.get(url) ?? [];
  const isClass = kind === 'class';
  const hasContent = (content) => [content].flat(3).some(Boolean);
  const section = (title, content) =>
    hasContent(content) && [heading(2, title.toLowerCase().replaceAll(' ', '-'), title), content];
  const declared = (signature) =>
    declarationBlock(signatureText(isClass ? `new ${name}` : `function ${name}`, signature, !isClass), env.names.urlOf);
  const tables = signatures.map((signature) => parameterTable(signature, env));
  const hasOptions = signatures.some(({ parameters }) => parameters.some((parameter) => parameter.name === 'options'));
  const further = signatures
    .filter(({ text }) => text && text !== item.text)
    .map(({ text }) => renderMarkdown(text, env));
  const methods = item.methods.toSorted((a, b) => (b.name === 'forward') - (a.name === 'forward'));
  const isInput = /(Options|Inputs|Settings)$/.test(name);

  const body = html`<h1><span class="kind" data-unsearched>${item.isLayer ? 'layer' : kind}</span> ${breakable(name)}</h1>
${origin(item, site)}
${!isClass && (signatures.length > 0 ? signatures.map(declared) : declarationBlock(declarationOf(item), env.names.urlOf))}
${renderMarkdown(item.text, env)}${equationLinks(mentions)}
${isClass ? section(hasOptions ? 'Options' : 'Constructor', [signatures.map(declared), further, tables]) : [further, section('Parameters', tables)]}
${section('Options', fieldTable(item.options ?? [], env, { title: 'Option', isInput: true }))}
${signatures.map((signature) => outcomes(signature, env))}
${section('Example', examplesOf(item, env))}
${!isClass && section('Fields', fieldTable(isInput ? requiredFirst(item.fields) : item.fields, env, { title: 'Field', isInput, idOf: anchorOf }))}
${section(
  'Methods',
  methods.map((method) => methodSection(method, item, env)),
)}
${isClass && section('Properties', fieldTable(item.fields, env, { title: 'Property', idOf: anchorOf }))}
${section('Inherited', inheritedLines(item, site))}
${section('In the guides', guideLinks(mentions))}`;
  return { url, title: name, kind, context: item.entry, item, body };
}
