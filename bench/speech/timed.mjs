// Transcribes a file of float32 samples some times over, in a process of its own, and prints the result.
import { readFileSync } from 'node:fs';
import { useFastBackend } from '@vtg/kernels';
import { openTranscriber } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { cut } from './sounds.mjs';
import { transcribe } from './transcribe.mjs';

const { model, dtype, threads, file, times } = JSON.parse(process.argv[2]);
const { description } = await useFastBackend({ threads });
const transcriber = await openTranscriber(await openModelFiles(model), { dtype });
const samples = new Float32Array(new Uint8Array(readFileSync(file)).buffer);
await transcribe(transcriber, [cut(samples, 0, 25)]); // Loads the network, and warms it up.
const result = await transcribe(transcriber, new Array(times).fill(samples));
const peakMb = (process.resourceUsage().maxRSS * 1024) / 1e6;
process.stdout.write(JSON.stringify({ ...result, description, peakMb }), () => process.exit());
