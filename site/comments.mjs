import { isDeepStrictEqual } from 'node:util';
import { ReflectionKind } from 'typedoc';
import { completeExample } from './examples.mjs';

const exportsOf = (project) =>
  project.getChildrenByKind(ReflectionKind.Module).flatMap((entry) => entry.children ?? []);

/** An overloaded function needs only one comment. */
const commentOf = (reflection) => reflection.comment ?? reflection.signatures?.find(({ comment }) => comment)?.comment;

/** TypeDoc gives a type without a comment that of its base. */
function isInherited({ comment, extendedTypes = [] }) {
  return extendedTypes.some(({ reflection }) => isDeepStrictEqual(reflection?.comment?.summary, comment.summary));
}

function isLayer({ extendedTypes = [] }) {
  return extendedTypes.some(({ name, reflection }) => name === 'Module' || (reflection && isLayer(reflection)));
}

/** What the exports' doc comments lack. Each needs a summary, and a layer also an equation and an example. */
export function commentProblems(project) {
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
  }
}

/** Gives each `@example` its imports and inputs, so that a reader can run it as it stands. */
export function completeExamples(project) {
  const values = exportsOf(project).filter((item) => item.kindOf(ReflectionKind.SomeValue | ReflectionKind.Class));
  const exported = {};
  for (const { name, parent } of values) exported[parent.name] = [...(exported[parent.name] ?? []), name];
  for (const { comment } of Object.values(project.reflections)) {
    for (const tag of comment?.getTags('@example') ?? []) {
      const code = tag.content.map(({ text }) => text.replace(/^```\w*\n|\n```$/g, '')).join('');
      tag.content = [{ kind: 'code', text: `\`\`\`ts\n${completeExample(code, exported)}\n\`\`\`` }];
    }
  }
}
