// Vega-Lite specifications of F2G's pictures.
import { writeFileSync } from 'node:fs';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';

const [BLUE, ORANGE, GREY, GREEN] = ['#3b6fb6', '#e8820c', '#b9c0c9', '#2e8b57'];

export async function draw(spec, file) {
  const config = { font: 'sans-serif', view: { stroke: null }, axis: { gridColor: '#eee' } };
  const view = new View(parse(compile({ ...spec, background: 'white', config }).spec), { renderer: 'none' });
  const svg = await view.toSVG();
  writeFileSync(file, `${svg.replace(/(\.\d\d)\d+(?=[\s,)"A-Za-z-])/g, '$1')}\n`);
}

/** @param bars - Each has a label, a kind, a start and an end. */
export const poolChart = (bars, duration) => ({
  width: 520,
  data: { values: bars },
  mark: 'bar',
  encoding: {
    x: { field: 'start', type: 'quantitative', title: 'Seconds', scale: { domain: [0, duration], nice: false } },
    x2: { field: 'end' },
    y: { field: 'label', sort: null, title: null },
    color: {
      field: 'kind',
      title: null,
      scale: { domain: ['Unit', 'Cited unit', 'Measured', 'True'], range: [GREY, BLUE, GREEN, ORANGE] },
    },
  },
});

/** @param points - Each has a space, a second, a place (inside or outside), an x and a y. */
export function latentChart(points) {
  const row = (color) => ({
    facet: { column: { field: 'space', sort: null, title: null } },
    resolve: { scale: { x: 'independent', y: 'independent' } },
    spec: {
      width: 260,
      height: 170,
      encoding: Object.fromEntries(['x', 'y'].map((field) => [field, { field, type: 'quantitative', axis: null }])),
      layer: [
        { mark: { type: 'line', color: '#ddd', strokeWidth: 1 }, encoding: { order: { field: 'second' } } },
        { mark: { type: 'circle', size: 45, opacity: 1, aria: false }, encoding: { color } },
      ],
    },
  });
  return {
    data: { values: points },
    vconcat: [
      row({ field: 'second', type: 'quantitative', title: 'Second', scale: { scheme: 'viridis' } }),
      row({ field: 'place', title: 'True span', scale: { range: [ORANGE, BLUE] } }),
    ],
    resolve: { scale: { color: 'independent' } },
  };
}

const byDataSet = (values, spec) => ({
  data: { values },
  facet: { column: { field: 'dataSet', title: null } },
  spec: { width: 260, height: 170, ...spec },
});

/** @param values - Each has a dataSet, a stage and its mIoU. */
export const stageChart = (values) =>
  byDataSet(values, {
    encoding: {
      x: { field: 'stage', sort: null, title: null, axis: { labelAngle: 0 } },
      y: { field: 'mIoU', type: 'quantitative', title: 'mIoU, %' },
    },
    layer: [
      { mark: { type: 'bar', color: BLUE } },
      { mark: { type: 'text', dy: -7 }, encoding: { text: { field: 'mIoU', format: '.1f' } } },
    ],
  });

/** @param values - Each has a dataSet, a bin's two edges and its share of the queries. */
export const gapChart = (values) =>
  byDataSet(values, {
    mark: { type: 'bar', color: BLUE },
    encoding: {
      x: { field: 'from', type: 'quantitative', bin: 'binned', title: 'Citation gap, in IoU' },
      x2: { field: 'to' },
      y: { field: 'share', type: 'quantitative', title: 'Queries, %' },
    },
  });
