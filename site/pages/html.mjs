import { escape as escapeText } from 'html-escaper';

class Html {
  constructor(text) {
    this.text = text;
  }

  toString() {
    return this.text;
  }
}

/** Marks a string as HTML already. */
export const raw = (text) => new Html(text);

function insert(value) {
  if (Array.isArray(value)) return value.map(insert).join('');
  if (value instanceof Html) return value.text;
  return value ? escapeText(value) : '';
}

/** A template that escapes what is put in it, joins arrays, and leaves out what is false or missing. */
export const html = (strings, ...values) => raw(String.raw({ raw: strings }, ...values.map(insert)));

/** An address from the site's root. The layout makes it relative to the page, so the site works under any path. */
export const fromRoot = (url) => `@/${url}`;

export const link = (url, content) => html`<a href="${fromRoot(url)}">${content}</a>`;

/** A heading that links to itself. */
export const heading = (level, id, content) =>
  html`<h${level} id="${id}">${content}<a class="permalink" href="#${id}" aria-label="Link to this section"></a></h${level}>`;

/** A name as code that may break between its words. */
export const breakable = (name) => raw(escapeText(name).replace(/(?<=[a-z]{2})(?=[A-Z])/g, '<wbr>'));
