import { isDeepStrictEqual } from 'node:util';
import { ReflectionKind } from 'typedoc';

/** What the entries export. */
export const exportsOf = (project) =>
  project.getChildrenByKind(ReflectionKind.Module).flatMap((entry) => entry.children ?? []);

/** An overloaded function needs only one comment. */
const commentOf = (reflection) => reflection.comment ?? reflection.signatures?.find(({ comment }) => comment)?.comment;

/** TypeDoc gives a type without a comment that of its base. */
function isInherited({ comment, extendedTypes = [] }) {
  return extendedTypes.some(({ reflection }) => isDeepStrictEqual(reflection?.comment?.summary, comment.summary));
}

/** Whether a class extends `Module`. */
export function isLayer({ extendedTypes = [] }) {
  return extendedTypes.some(({ name, reflection }) => name === 'Module' || (reflection && isLayer(reflection)));
}

/** What the doc comments of the entries and their exports lack. Each needs a summary, and a layer also an equation and an example. */
export function commentProblems(project) {
  const silent = project.getChildrenByKind(ReflectionKind.Module).filter(({ comment }) => !comment?.summary.length);
  return [...silent.map(({ name }) => `${name} has no @packageDocumentation comment.`), ...itemProblems(project)];
}

function itemProblems(project) {
  return exportsOf(project).flatMap((item) => {
    if (item.kindOf(ReflectionKind.Reference)) return [];
    const comment = commentOf(item);
    const lacks = (what) => `${item.name} of ${item.parent.name} has no ${what}.`;
    if (!comment?.summary.length || isInherited(item)) return [lacks('doc comment')];
    if (!item.kindOf(ReflectionKind.Class) || !isLayer(item)) return [];
    return [
      ...(comment.summary.some(({ text }) => text.startsWith('```math')) ? [] : [lacks('equation')]),
      ...(comment.getTag('@example') ? [] : [lacks('example')]),
    ];
  });
}

/** A comment's parts as Markdown. A `{@link}` leads to `api:Name` or `api:Name.member`. */
export function markdownOf(parts = []) {
  const nameOf = (target) =>
    target.parent.kindOf(ReflectionKind.Module) ? target.name : `${nameOf(target.parent)}.${target.name}`;
  const textOf = ({ kind, text, target }) => {
    if (kind !== 'inline-tag') return text;
    return target?.parent?.parent ? `[\`${text}\`](api:${nameOf(target)})` : `\`${text}\``;
  };
  return parts.map(textOf).join('').trim();
}

/** Names each destructured parameter as its `@param` tags do, or else by its role. */
export function nameParameters(project) {
  for (const signature of project.getReflectionsByKind(ReflectionKind.SomeSignature)) {
    const { parameters = [], comment } = signature;
    const spare = (comment?.getTags('@param') ?? [])
      .map(({ name }) => name.split('.')[0])
      .filter((name) => !parameters.some((parameter) => parameter.name === name));
    for (const parameter of parameters.filter(({ name }) => name === '__namedParameters')) {
      const isOptions =
        parameter.defaultValue || /Options$/.test(parameter.type.name) || signature.parent.name === 'constructor';
      parameter.name = spare.shift() ?? (isOptions ? 'options' : 'inputs');
    }
    // A constructor calls its options `given` until it has filled them in.
    for (const parameter of parameters.filter(({ name }) => name === 'given')) parameter.name = 'options';
  }
}
