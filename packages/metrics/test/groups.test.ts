import { parseAnnotations } from '@vtg/metrics';
import { expect, test } from 'vitest';

const groupsOf = (text) => parseAnnotations(text).annotations.map(({ group }) => group);

test("a query's group is the one in its file, or else the source that its clip's name tells", () => {
  const records = [
    { vid: 'a_b-9BgSes0_60.0_210.0' },
    { vid: 'a_b-9BgSes0_210.0_360.0.mp4' },
    { vid: 'a_b-9BgSes0_360.0_510.0', group: 7 },
    { vid: 'VID_20200101_123456' },
    { vid: 'kitchen', group: ['some', 'other', 'meaning'] },
  ];
  const lines = records.map((record) => JSON.stringify({ ...record, query: 'a dog' })).join('\n');
  expect(groupsOf(lines)).toEqual(['a_b-9BgSes0', 'a_b-9BgSes0', '7', undefined, undefined]);
  expect(groupsOf('Video,Group,Query\na,Ann,a dog\nb,,a cat\nc_0.0_9.0,,a cow')).toEqual(['Ann', undefined, 'c']);
});
