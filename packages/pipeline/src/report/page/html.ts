import { escape as escapeText } from 'html-escaper';

/** HTML that goes into the page as it is. */
export interface Markup {
  readonly source: string;
}

/** What a template can hold. `false` and `undefined` leave nothing. */
type Content = Markup | string | number | false | undefined | readonly Content[];

function sourceOf(content: Content): string {
  if (content === false || content === undefined) return '';
  if (typeof content !== 'object') return escapeText(String(content));
  return 'source' in content ? content.source : content.map(sourceOf).join('');
}

/** A template in which every string stays text, between tags and in quoted attributes. */
export function html(parts: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  return { source: parts.map((part, at) => part + sourceOf(contents[at])).join('') };
}
