import { ReflectionKind } from 'typedoc';

const WRAPPERS = ['Partial', 'Required', 'Readonly', 'Pick', 'Omit'];

/** The type that each of a generic's parameters stands for in `reference`, by name. */
export function bindingsOf({ reflection, typeArguments = [] }) {
  const pairs = (reflection.typeParameters ?? []).map((parameter, at) => [
    parameter.name,
    typeArguments[at] ?? parameter.default,
  ]);
  return new Map(pairs.filter(([, type]) => type));
}

/** A type as TypeScript writes it, with its parameters filled in. */
export const typeText = (type, bindings) =>
  String(type).replace(/\b[A-Z]\w*\b/g, (name) => String(bindings?.get(name) ?? name));

/** The names of the types that a type is made from, the nearest first. */
function lineage(type) {
  const inner = [...(type.types ?? []), ...(type.typeArguments ?? []), ...(type.reflection?.extendedTypes ?? [])];
  return [...(type.reflection ? [type.name] : []), ...inner.flatMap(lineage)];
}

function unwrapped({ name, typeArguments: [inner, keys] }, bindings) {
  const named = (keys?.types ?? [keys]).map((key) => key?.value);
  const fields = fieldsOfType(inner, bindings);
  if (keys) return fields.filter(({ member }) => named.includes(member.name) === (name === 'Pick'));
  return name === 'Readonly' ? fields : fields.map((field) => ({ ...field, isOptional: name === 'Partial' }));
}

/** The members of an interface or a type alias: `{ member, isOptional, owners, bindings }`, its own first. */
export function fieldsOf(reflection, bindings) {
  const owners = [reflection.name, ...(reflection.extendedTypes ?? []).flatMap(lineage)];
  if (!reflection.children && reflection.type)
    return fieldsOfType(reflection.type, bindings).map((field) => ({ ...field, owners: [...owners, ...field.owners] }));
  const depthOf = ({ inheritedFrom }) => {
    const at = inheritedFrom ? owners.indexOf(inheritedFrom.qualifiedName.split('.')[0]) : 0;
    return at < 0 ? owners.length : at;
  };
  const members = (reflection.children ?? []).toSorted((a, b) => depthOf(a) - depthOf(b));
  return members.map((member) => ({ member, isOptional: member.flags.isOptional, owners, bindings }));
}

/** The same for a type that is an object, however it is put together. Any other type has none. */
export function fieldsOfType(type, bindings) {
  if (type.type === 'reflection') return fieldsOf(type.declaration, bindings);
  if (type.type === 'intersection') {
    const fields = type.types.flatMap((part) => fieldsOfType(part, bindings));
    return fields.filter(({ member }, at) => fields.findIndex((other) => other.member.name === member.name) === at);
  }
  if (type.type !== 'reference') return [];
  if (bindings?.has(type.name)) return fieldsOfType(bindings.get(type.name));
  if (WRAPPERS.includes(type.name)) return unwrapped(type, bindings);
  const isObject = type.reflection?.kindOf([ReflectionKind.Interface, ReflectionKind.TypeAlias]);
  return isObject ? fieldsOf(type.reflection, bindingsOf(type)) : [];
}
