// `node peak-memory.mjs CASE SIZE` scores one crowded case, and prints the peak memory of the process in MB.
import { evaluate } from '@vtg/metrics';
import { CROWDED } from './crowded.mjs';

const [name, size] = process.argv.slice(2);
evaluate(...CROWDED[name].inputAt(Number(size)));
console.log(process.resourceUsage().maxRSS / 1024);
