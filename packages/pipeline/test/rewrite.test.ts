import { describe, expect, it } from 'vitest';
import { formsOf } from '../../../bench/open-vocabulary/inflect.mjs';
import { rewrite } from '../../../bench/open-vocabulary/rewrite.mjs';

/** The ways that a sentence comes out. A number in front, which no rule reads, varies the choices. */
function wordingsOf(sentence: string): string[] {
  const wordings = Array.from({ length: 200 }, (_, n) => rewrite(`${n} ${sentence}`).replace(/^\d+ /, ''));
  return [...new Set(wordings)].sort();
}

describe('the rewriting rules', () => {
  it.each([
    ['grip', 'grips', 'gripped', 'gripping'],
    ['scurry', 'scurries', 'scurried', 'scurrying'],
    ['toy', 'toys', 'toyed', 'toying'],
    ['munch', 'munches', 'munched', 'munching'],
    ['gaze', 'gazes', 'gazed', 'gazing'],
    ['fling', 'flings', 'flung', 'flinging'],
    ['lie', 'lies', 'lied', 'lying'],
  ])('inflect "%s"', (base, third, past, ing) => {
    expect(formsOf(base)).toEqual({ base, third, past, ing });
  });

  it.each([
    ['a clown smiled.', ['a clown beamed.', 'a clown grinned.']],
    ['a clown is smiling', ['a clown is beaming', 'a clown is grinning']],
    ['she put a rake up against it', ['she leaned a rake up against it']],
    ['she wants to put a rake up against it', ['she wants to lean a rake up against it']],
    ['a fridge hums', ['a chiller hums', 'an icebox hums']],
    ['an entryway echoes', ['a foyer echoes', 'a vestibule echoes']],
    ['he puts the red kite away', ['he stashes the red kite', 'he stows the red kite', 'he tucks the red kite away']],
  ])('keep the grammar of "%s"', (sentence, wordings) => {
    expect(wordingsOf(sentence)).toEqual(wordings);
  });

  it('put a particle after the whole object', () => {
    expect(wordingsOf('she closes the garden gate behind him')).toContain('she swings the garden gate shut behind him');
  });

  it('tell the senses of a word apart', () => {
    expect(wordingsOf('a nurse takes some medicine').join()).not.toMatch(/retrieves|collects/);
    expect(wordingsOf('a nurse takes some gauze')).toContain('a nurse retrieves some gauze');
    expect(wordingsOf('an open door creaks')).toEqual(['an open door creaks']);
  });

  it('never change only the subject when they know the verb', () => {
    const wordings = wordingsOf('the tall person smiles');
    expect(wordings).toContain('the tall human grins');
    expect(wordings.filter((wording) => wording.endsWith('smiles'))).toEqual([]);
  });

  it('depend on the text alone', () => {
    const sentences = ['a chef throws a pillow', 'a pilot holds a cup', 'a judge reads a book'];
    expect(sentences.toReversed().map(rewrite).toReversed()).toEqual(sentences.map(rewrite));
  });
});
