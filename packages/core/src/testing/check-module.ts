import { isModule, type Module } from '../nn/module.js';
import { tidy } from '../ops/tidy.js';
import { everyParameterLearns, finiteDifferences, finiteGradients } from './gradient-laws.js';
import { batchMatesAreIgnored, nothingLeaks, paddingIsIgnored, savingIsIdentity, seedDecides } from './laws.js';
import { makeInputs, type Subject } from './subject.js';

type Declaration = keyof NonNullable<Subject['declares']>;

interface Law {
  readonly name: string;
  readonly waivedBy?: Declaration;
  check(subject: Subject): Promise<void>;
}

const LAWS: readonly Law[] = [
  { name: 'padding changes nothing', check: paddingIsIgnored },
  { name: 'batch-mates change nothing', check: batchMatesAreIgnored, waivedBy: 'batchStatistics' },
  { name: 'the same seed gives the same result', check: seedDecides },
  { name: 'gradients are finite', check: finiteGradients },
  { name: 'every parameter gets a gradient', check: everyParameterLearns, waivedBy: 'stoppedGradients' },
  { name: 'gradients agree with finite differences', check: finiteDifferences, waivedBy: 'stoppedGradients' },
  { name: 'nothing leaks', check: nothingLeaks },
  { name: 'save and load is the identity', check: savingIsIdentity },
];

/** The laws that a module keeps, and those that were not checked because of what it declares. */
export interface ModuleReport {
  readonly passed: string[];
  readonly waived: { readonly law: string; readonly because: Declaration }[];
}

/**
 * Checks the laws that every layer must keep, on the active backend. It throws one error that names each broken law.
 *
 * @example
 * await checkModule({
 *   create: (seed) => new Conv1d({ inputDim: 6, outputDim: 4, kernelSize: 3, seed }),
 *   inputs: { x: 'B T 6' },
 *   forward: (layer, { x }) => layer.forward(x),
 * });
 */
export async function checkModule<M extends Module, const Patterns extends Record<string, string>>(
  given: Subject<M, Patterns>,
): Promise<ModuleReport> {
  const subject = given as unknown as Subject;
  tidy(() => void makeInputs(subject.inputs, [0]));
  const module = subject.create(0);
  if (!isModule(module)) throw new TypeError('checkModule: create must give a Module.');
  module.dispose();

  const report: ModuleReport = { passed: [], waived: [] };
  const broken: Error[] = [];
  for (const { name, waivedBy, check } of LAWS) {
    if (waivedBy && subject.declares?.[waivedBy]) report.waived.push({ law: name, because: waivedBy });
    else {
      await check(subject).then(
        () => report.passed.push(name),
        (cause: Error) => broken.push(new Error(`${name}: ${cause.message}`, { cause })),
      );
    }
  }
  if (broken.length === 0) return report;
  const list = broken.map(({ message }) => `\n- ${message}`).join('');
  throw new AggregateError(broken, `${module.constructor.name} breaks ${broken.length} of the module laws:${list}`);
}
