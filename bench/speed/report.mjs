// The results of `pnpm bench`, for a person.
import { cpus } from 'node:os';
import Table from 'cli-table3';

const short = (ms) => Number(ms.toPrecision(3));
const spread = ([low, median, high]) => `${short(median)} (${short(low)}–${short(high)})`;
const nameOf = ({ description, variant }) => (variant ? `${description}, ${variant}` : description);
const fastest = (sides) => sides.toSorted((a, b) => a.ms[1] - b.ms[1])[0];

function table(head, rows) {
  const made = new Table({ head, style: { head: [], border: [], compact: true } });
  made.push(...rows);
  return made.toString();
}

function ratios(results) {
  const rows = results.map(({ name, sides: [ours, ...peers], ratio, target, rounds }) => [
    name,
    rounds,
    spread(ours.ms),
    spread(fastest(peers).ms),
    ratio.toFixed(2),
    target.toFixed(1),
    ratio <= target ? 'met' : 'MISSED',
  ]);
  return table(['name', 'rounds', 'vtg, ms', 'peer, ms', 'ratio', 'target', ''], rows);
}

function accuracies(results) {
  const rows = results.flatMap(({ name, sides }) =>
    sides.map((side, at) => [at ? '' : name, at ? nameOf(side) : 'vtg', spread(side.ms), side.accuracy.summary]),
  );
  return table(['name', 'side', 'ms', 'against Transformers in float32'], rows);
}

function remarks({ name, sides: [ours, ...peers], heapGrowth, mostHeapMb, peak }) {
  const parts = [ours.description, `the peer is ${nameOf(fastest(peers))}`];
  if (ours.note) parts.push(ours.note);
  if (mostHeapMb)
    parts.push(`the tensor heap grew by ${(heapGrowth / 1e6).toFixed(0)} MB (target: under ${mostHeapMb})`);
  if (peak) {
    const perSecond = ours.operations / (ours.ms[1] / 1000);
    const [done, rate, most] = [ours.operations, perSecond, peak.perSecond].map((count) => short(count / 1e9));
    const share = ((100 * perSecond) / peak.perSecond).toFixed(0);
    parts.push(`${done} GOP at ${rate} a second, which is ${share}% of the peak of ${most} with ${peak.instruction}`);
  }
  return `${name}: ${parts.join('; ')}.`;
}

function printCounts(results) {
  const rows = results.map(({ name, counted, counts: { fused, portable }, ratio, target }) => [
    ...[name, fused[counted], portable[counted], ratio.toPrecision(2), target],
    ratio <= target ? 'met' : 'MISSED',
  ]);
  console.log(table(['name', 'fused', 'portable', 'ratio', 'target', ''], rows));
  const [{ counts, description }] = results;
  const sides = Object.entries(counts).map(([side, found]) => [side, ...Object.values(found)]);
  console.log(`${table(['', ...Object.keys(counts.fused)], sides)}\nOne step after warm-up, with ${description}.`);
}

function printTimes(results) {
  console.log(`${ratios(results)}\nMedians, with quartiles. ${cpus()[0].model}, Node ${process.version}.`);
  const pretrained = results.filter(({ accuracy }) => accuracy);
  if (pretrained.length > 0) console.log(accuracies(pretrained));
  for (const result of results) console.log(remarks(result));
}

export function printReport(results) {
  const [timed, counted] = [results.filter((row) => !row.counted), results.filter((row) => row.counted)];
  if (timed.length > 0) printTimes(timed);
  if (counted.length > 0) printCounts(counted);
}

function faultsOfCounts({ name, ratio, target, counts: { fused } }) {
  return [
    !(ratio <= target) && `${name}: the ratio is ${ratio}, and must be at most ${target}.`,
    fused.reads > 1 && `${name}: a step read from the device ${fused.reads} times.`,
    fused.buffers > 0 && `${name}: a step made ${fused.buffers} buffers after warm-up.`,
  ].filter(Boolean);
}

/** What is wrong with a row. Counts, memory and accuracy, unlike time, are the same on every machine, so a miss is a failure. */
export function faultsOf(result) {
  if (result.counted) return faultsOfCounts(result);
  const { name, sides, heapGrowth, mostHeapMb } = result;
  const faults = sides
    .filter(({ hasFloor, accuracy }) => hasFloor && accuracy?.holds === false)
    .map((side) => `${name}: ${nameOf(side)} must give ${side.accuracy.floor}. Found: ${side.accuracy.summary}.`);
  if (heapGrowth >= mostHeapMb * 1e6) faults.push(`${name}: the tensor heap grew by ${heapGrowth} bytes.`);
  return faults;
}
