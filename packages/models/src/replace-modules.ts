import { isModule, type Module } from '@vtg/core';

/** What `value` holds by key, if it is something that a module keeps layers in. */
function entriesOf(value: unknown): [string, unknown][] | undefined {
  if (value instanceof Map) return [...value];
  if (typeof value !== 'object' || value === null) return undefined;
  const isHolder = isModule(value) || Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isHolder ? Object.entries(value) : undefined;
}

/** Every module inside a network, by dotted path. One that is shared is listed once, under its first path. */
export function namedModules(network: Module): [string, Module][] {
  const seen = new Set<unknown>([network]);
  const found: [string, Module][] = [];
  function visit(holder: unknown, prefix: string): void {
    for (const [key, value] of entriesOf(holder) ?? []) {
      if (seen.has(value)) continue;
      seen.add(value);
      if (isModule(value)) found.push([prefix + key, value]);
      visit(value, `${prefix}${key}.`);
    }
  }
  visit(network, '');
  return found;
}

/** A module that acts as `module` does, but for the fields that are set on it. Disposing it frees nothing. */
export function viewOf<M extends Module>(module: M): M {
  return Object.create(module, { dispose: { value: () => undefined } });
}

/** A view of a network in which some modules are replaced. It shares every weight, and the network does not change. */
export function replaceModules<Network extends Module>(
  network: Network,
  replacements: ReadonlyMap<Module, Module>,
): Network {
  const views = new Map<unknown, unknown>(replacements);
  function visit(value: unknown): unknown {
    if (views.has(value)) return views.get(value);
    const entries = entriesOf(value);
    if (!entries) return value;
    const view = isModule(value) ? viewOf(value) : value instanceof Map ? new Map() : Array.isArray(value) ? [] : {};
    views.set(value, view);
    for (const [key, member] of entries) {
      if (view instanceof Map) view.set(key, visit(member));
      else (view as Record<string, unknown>)[key] = visit(member);
    }
    return view;
  }
  return visit(network) as Network;
}
