// Scores another system: a language model that answers in words. @vtg/metrics needs no tfjs.
//   node examples/score.mjs
import { evaluate, parseAnnotations, parseTimeSpans } from '@vtg/metrics';

// The text of any annotation file. This is Charades-STA's layout.
const { annotations } = parseAnnotations(`kitchen 4.0 10.0##a person opens the fridge
kitchen 20.0 30.0##a person sits down
garden 60.0 75.0##someone waters the plants
garden 0.0 8.0##a dog runs past`);

const answers = {
  'a person opens the fridge': 'It happens from 4 to 9.5 seconds.',
  'a person sits down': '{"start": 24, "end": 30}',
  'someone waters the plants': 'Between 1:00 and 1:15.',
  'a dog runs past': 'I cannot see a dog.',
};

// A prediction is a query's ID and its moments in seconds, best first. An answer with no span is a miss.
const predictions = annotations.map(({ id, query }) => ({
  id,
  moments: parseTimeSpans(answers[query]).map((span) => ({ ...span, score: 1 })),
}));

const { brief, intervals } = evaluate(annotations, predictions);
for (const key of ['MR-full-R1@0.5', 'MR-full-R1@0.7']) console.log(key, brief[key], intervals[key]);
