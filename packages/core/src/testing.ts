/**
 * The laws that every layer keeps, for layers of your own.
 *
 * @packageDocumentation
 */

export { checkModule, type ModuleReport } from './testing/check-module.js';
export type { Input, Subject } from './testing/subject.js';
