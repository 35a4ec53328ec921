export { checkModule, type ModuleReport } from './testing/check-module.js';
export type { Subject } from './testing/subject.js';
