// Turns TypeDoc's reflections into the plain data that the pages show. Every `text` is Markdown.
import { ReflectionKind } from 'typedoc';
import { completeExample } from '../examples.mjs';
import { exportsOf, isLayer, markdownOf } from './comments.mjs';
import { bindingsOf, fieldsOf, fieldsOfType, typeText } from './fields.mjs';

const KINDS = {
  [ReflectionKind.Class]: 'class',
  [ReflectionKind.Function]: 'function',
  [ReflectionKind.Variable]: 'constant',
  [ReflectionKind.Interface]: 'interface',
  [ReflectionKind.TypeAlias]: 'type',
};

/** A parameter of such a name or type shows its fields in place. */
const SPELLED_OUT = /^(options|inputs)$|(Options|Settings|Inputs)\b|^\{/;

const isMethod = ({ member }) => member.kindOf(ReflectionKind.Method);
const sourceOf = ({ sources: [{ fileName, line }] }) => ({ file: fileName, line });
const tagsOf = (comment, name) => (comment?.getTags(name) ?? []).map(({ content }) => markdownOf(content));

function genericsOf({ typeParameters }) {
  const textOf = (each) =>
    `${each.name}${each.type ? ` extends ${each.type}` : ''}${each.default ? ` = ${each.default}` : ''}`;
  return typeParameters?.length ? `<${typeParameters.map(textOf).join(', ')}>` : '';
}

const placeOf = ({ sources }) => sources && `${sources[0].fileName}:${sources[0].line}`;

/** Gives a function of an inherited member: the exported class that declares it, if one does. */
function declaringClasses(project) {
  const members = exportsOf(project).flatMap((item) =>
    item.kindOf(ReflectionKind.Class) ? (item.children ?? []) : [],
  );
  const places = new Map(
    members.filter(({ flags }) => !flags.isInherited).map((member) => [placeOf(member), member.parent.name]),
  );
  return (member) => places.get(placeOf(member));
}

/** Gives `{ name, text, items }` for each entry. */
export function describeEntries(project, { realDefaults, parameterTags }) {
  const classOf = declaringClasses(project);
  const exported = {};
  for (const { name, parent, kind } of exportsOf(project))
    if (kind & (ReflectionKind.SomeValue | ReflectionKind.Class))
      exported[parent.name] = [...(exported[parent.name] ?? []), name];

  const prose = (comment) => ({
    text: markdownOf(comment?.summary),
    examples: tagsOf(comment, '@example').map((code) =>
      completeExample(code.replace(/^```\w*\n|\n```$/g, ''), exported),
    ),
  });

  function field({ member, isOptional, owners, bindings }) {
    const [signature] = member.signatures ?? member.type?.declaration?.signatures ?? [member.getSignature];
    const parameters = (signature?.parameters ?? []).map(({ name, type }) => `${name}: ${type}`).join(', ');
    const type = member.type ?? member.getSignature?.type ?? `(${parameters}) => ${signature.type}`;
    const source = member.sources && sourceOf(member);
    return {
      name: member.name,
      type: typeText(type, bindings),
      isOptional,
      text: markdownOf((member.comment ?? signature?.comment)?.summary),
      source,
      reals: realDefaults({ name: member.name, ...source }, owners),
    };
  }

  function parameter({ name, type, flags, defaultValue, comment }, tags, bindings) {
    const tagged = (key) => markdownOf(tags.find((tag) => tag.name === `${name}.${key}`)?.content);
    const text = typeText(type, bindings);
    const isSpelledOut =
      SPELLED_OUT.test(name) || SPELLED_OUT.test(text) || tags.some((tag) => tag.name.startsWith(`${name}.`));
    const fields = isSpelledOut ? fieldsOfType(type, bindings).map(field) : [];
    return {
      name: flags.isRest ? `...${name}` : name,
      type: text,
      isOptional: flags.isOptional || defaultValue !== undefined,
      text: markdownOf(comment?.summary),
      reals: [undefined, '...', '{}'].includes(defaultValue)
        ? []
        : [{ code: defaultValue, place: 'its signature', isSigned: true }],
      fields: fields.map((each) => ({ ...each, text: tagged(each.name) || each.text })),
    };
  }

  function signature(reflection, bindings) {
    const { comment, parameters = [], type } = reflection;
    const tags = parameterTags.get(reflection) ?? [];
    return {
      ...prose(comment),
      generics: genericsOf(reflection),
      parameters: parameters.map((each) => parameter(each, tags, bindings)).filter(({ type }) => type !== 'void'),
      type: typeText(type, bindings),
      returns: tagsOf(comment, '@returns'),
      throws: tagsOf(comment, '@throws'),
    };
  }

  const method = ({ member, bindings }) => ({
    name: member.name,
    isStatic: member.flags.isStatic,
    isOptional: member.flags.isOptional,
    signatures: member.signatures.map((each) => signature(each, bindings)),
  });

  /** What is inherited from a class is only named, but for `forward`. */
  function members(fields) {
    const isElsewhere = ({ member }) => member.flags.isInherited && classOf(member);
    const listed = fields.filter(({ member }) => !member.kindOf(ReflectionKind.Constructor));
    const shown = listed.filter((each) => !isElsewhere(each) || each.member.name === 'forward');
    return {
      fields: shown.filter((each) => !isMethod(each)).map(field),
      methods: shown.filter(isMethod).map(method),
      inherited: listed
        .filter((each) => !shown.includes(each))
        .map(({ member }) => ({ name: member.name, from: classOf(member) })),
    };
  }

  /** A constant of a callable type, such as a score, is a function to its users. */
  function constant({ type }) {
    const bindings = type.reflection && bindingsOf(type);
    if (type.reflection?.signatures) {
      const signatures = type.reflection.signatures.map((each) => signature(each, bindings));
      return { kind: 'function', signatures, ...members(fieldsOf(type.reflection, bindings)) };
    }
    const options = type.typeArguments?.find(({ name }) => name?.endsWith('Options'));
    return { options: options && fieldsOfType(options).map(field) };
  }

  function item(reflection) {
    const kind = KINDS[reflection.kind];
    const maker = reflection.getChildrenByKind(ReflectionKind.Constructor)[0];
    const signatures =
      ((reflection.flags.isAbstract && !maker?.signatures[0].parameters?.length ? undefined : maker) ?? reflection)
        .signatures ?? [];
    return {
      name: reflection.name,
      kind,
      source: sourceOf(reflection),
      isLayer: kind === 'class' && isLayer(reflection),
      isAbstract: reflection.flags.isAbstract,
      ...prose(reflection.comment ?? signatures.find(({ comment }) => comment)?.comment),
      generics: genericsOf(reflection),
      type: reflection.type && String(reflection.type),
      bases: (reflection.extendedTypes ?? []).map(String),
      contracts: (reflection.implementedTypes ?? []).map(String),
      signatures: signatures.map((each) => signature(each)),
      ...members(kind === 'constant' ? [] : fieldsOf(reflection)),
      ...(kind === 'constant' && constant(reflection)),
    };
  }

  return project.getChildrenByKind(ReflectionKind.Module).map((entry) => ({
    name: entry.name,
    text: markdownOf(entry.comment?.summary),
    items: (entry.children ?? []).filter(({ kind }) => kind in KINDS).map(item),
  }));
}
