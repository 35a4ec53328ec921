import { VtgError } from '@vtg/metrics';
import type { Module } from '../nn/module.js';

/** Stands in for a method. `proceed` runs the method itself. */
export type Interceptor = (method: string, proceed: () => unknown) => unknown;

/** The modules whose methods are replaced at present. */
const intercepted = new WeakSet<Module>();

/** A module's methods, apart from those that every module has. */
export function methodsOf(module: Module): string[] {
  const names = new Set<string>();
  for (let owner = module; !Object.hasOwn(owner, 'trainableParameters'); owner = Object.getPrototypeOf(owner)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
      if (typeof value === 'function' && name !== 'constructor') names.add(name);
  }
  return [...names];
}

function replace(module: Module, method: string, interceptor: Interceptor): () => void {
  const own = Object.getOwnPropertyDescriptor(module, method);
  const value = new Proxy(Reflect.get(module, method), {
    apply: (original, self, args) => interceptor(method, () => Reflect.apply(original, self, args)),
  });
  Object.defineProperty(module, method, { configurable: true, writable: true, ...own, value });
  return () => (own ? Object.defineProperty(module, method, own) : Reflect.deleteProperty(module, method));
}

/**
 * Runs `work` with the methods of some modules replaced, and then puts them back. So a layer needs no code of its own
 * to be looked into, and no other pass pays for it.
 */
export async function intercepting<T>(
  interceptors: ReadonlyMap<Module, Interceptor>,
  work: () => T | Promise<T>,
): Promise<T> {
  if ([...interceptors.keys()].some((module) => intercepted.has(module)))
    throw new VtgError('INVALID_ARGUMENT', 'This model is being looked into already. Wait for that call to end.');
  const undo: (() => void)[] = [];
  try {
    for (const [module, interceptor] of interceptors) {
      intercepted.add(module);
      for (const method of methodsOf(module)) undo.push(replace(module, method, interceptor));
    }
    return await work();
  } finally {
    for (const restore of undo) restore();
    for (const module of interceptors.keys()) intercepted.delete(module);
  }
}
