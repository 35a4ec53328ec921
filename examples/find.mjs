// Asks a trained model about one video:
//   node examples/find.mjs RUN/model.safetensors glove.txt FEATURES VIDEO "a person sits down" [DURATION]
import { readFile } from 'node:fs/promises';
import { loadModel, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { useFastBackend } from '@vtg/kernels';

const [checkpoint, glove, folder, video, sentence, duration] = process.argv.slice(2);

await useFastBackend();
const model = await loadModel(await readFile(checkpoint), { models: [vslnet], encoders: [await openText(glove)] });
const features = await openFeatures(folder, { step: model.card.video.step });

const index = await model.index(await features.read(video, duration && Number(duration)));
const { moments } = await index.find(sentence, { limit: 3 });
console.log(moments);

index.dispose();
model.dispose();
