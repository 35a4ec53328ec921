import { Parser } from 'htmlparser2';

const INLINE = new Set(['a', 'code', 'em', 'span', 'strong', 'wbr']);

/** The short names of an item: the one that its comment opens with, as in "SGVF, the…", and a class's initials. */
function aliasesOf({ name, text, kind }) {
  const initials = kind === 'class' ? name.replace(/[^A-Z]/g, '') : '';
  return [/^([A-Z][A-Z\d]+)[,:] /.exec(text)?.[1], initials.length > 2 && initials].filter(Boolean).join(' ');
}

/** A page's text, cut at the headings of these levels and at rows with a title. What is marked `data-unsearched` is left out. */
function sectionsOf(body, levels) {
  const sections = [{ text: '' }];
  const rows = [];
  let [hidden, target, row] = [0, 'text', undefined];
  const write = (text) => {
    if (hidden === 0) (row ?? sections.at(-1))[target] += text;
  };
  new Parser({
    onopentag(tag, attributes) {
      if (hidden > 0 || 'data-unsearched' in attributes || ['h1', 'nav', 'annotation'].includes(tag)) hidden += 1;
      else if (levels.includes(tag)) {
        sections.push({ id: attributes.id, title: '', text: '' });
        target = 'title';
      } else if ('data-title' in attributes) {
        row = { id: attributes.id, title: attributes['data-title'], text: '', kind: 'row' };
        rows.push(row);
      } else if (tag === 'h2') hidden += 1;
    },
    ontext: write,
    onclosetag(tag) {
      if (hidden > 0) hidden -= 1;
      else if (levels.includes(tag)) target = 'text';
      else if (tag === 'tr') row = undefined;
      else if (!INLINE.has(tag)) write(' ');
    },
  }).end(String(body));
  return [...sections, ...rows].map((section) => ({ ...section, text: section.text.replace(/\s+/g, ' ').trim() }));
}

/** What the search finds on a page: each section or term of a guide, or an item and each of its methods. */
export function searchRecords({ url, title, kind, context, item, body }) {
  const [lead, ...sections] = sectionsOf(body, item ? ['h3'] : ['h2', 'h3']);
  const ofSection = (section) => ({
    url: `${url}#${section.id}`,
    text: section.text,
    ...(item
      ? { title: `${title}.${section.title}`, kind: 'method', context }
      : { title: section.title, kind: section.kind ?? 'section', context: title }),
  });
  const ofPage = {
    url,
    title,
    kind: kind === 'front' ? 'guide' : kind,
    context,
    text: lead.text,
    aliases: item && aliasesOf(item),
  };
  const records = [ofPage, ...sections.filter(({ text }) => text).map(ofSection)];
  // Most who search want to use the library, and not to work on it.
  return context === 'Project' ? records.map((record) => ({ ...record, weight: 0.4 })) : records;
}
