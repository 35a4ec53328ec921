import { VtgError } from '@vtg/metrics';
import { isUnder, type Module } from '../nn/module.js';
import { methodsOf } from './intercept.js';

/** Whether `path` is `parent` or lies under it. Every path lies under the root's, which is empty. */
export const isWithin = (path: string, parent: string): boolean => parent === '' || isUnder(path, parent);

function noSuchPath(paths: readonly string[], path: string): VtgError {
  const parent = paths.filter((known) => isWithin(path, known)).at(-1) ?? '';
  const inside = paths.filter((known) => known !== parent && isWithin(known, parent));
  const children = inside.filter((child) => !inside.some((other) => other !== child && isUnder(child, other)));
  const holder = parent === '' ? 'It' : `"${parent}"`;
  const known = children.length > 0 ? `${holder} holds: ${children.join(', ')}.` : `${holder} holds no modules.`;
  return new VtgError('INVALID_ARGUMENT', `the model has no module "${path}". ${known}`);
}

/** What a path names: a module, or a method of one, as in `fuser.encodeVideo`. */
export function resolvePath(root: Module, path: string): { module: Module; method?: string } {
  const modules = root.namedModules();
  if (Object.hasOwn(modules, path)) return { module: modules[path] };
  const dot = path.lastIndexOf('.');
  const [parent, method] = [path.slice(0, Math.max(dot, 0)), path.slice(dot + 1)];
  if (Object.hasOwn(modules, parent) && methodsOf(modules[parent]).includes(method))
    return { module: modules[parent], method };
  throw noSuchPath(Object.keys(modules), path);
}
