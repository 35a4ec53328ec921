import { slug } from 'github-slugger';

/** A cell of more characters than this is prose, which needs the whole width of a phone. */
const PROSE = 28;

/** A first column of at most this many characters stays in view while its table scrolls. */
const LABEL = 16;

/** Each row under such a heading is an answer of its own to a search. */
const LOOK_UP_COLUMN = /^(Term|You see)$/;

/** The text of an inline token, without its markup. */
export const textOf = ({ children }) => children.map(({ content }) => content).join('');

/** The tables among markdown-it's tokens, each with its `columns`, its `rows` of `cells`, and the `section` it is in. */
export function tablesOf(tokens) {
  const tables = [];
  let section = '';
  for (const [at, token] of tokens.entries()) {
    const [table, next] = [tables.at(-1), tokens[at + 1]];
    if (token.type === 'heading_open') section = textOf(next);
    if (token.type === 'table_open') tables.push({ token, section, columns: [], rows: [] });
    if (token.type === 'th_open') table.columns.push(textOf(next));
    if (token.type === 'tr_open' && next.type === 'td_open') table.rows.push({ token, cells: [] });
    if (token.type === 'td_open') {
      const { cells } = table.rows.at(-1);
      cells.push({ token, inline: next, text: textOf(next), column: table.columns[cells.length] });
    }
  }
  return tables;
}

function anchorRow(token, title, used) {
  let id = slug(title.replace('–', '-'));
  while (used.has(id)) id += '-again';
  used.add(id);
  token.attrSet('id', id);
  return id;
}

function nameLookUps({ rows }, used) {
  for (const { token, cells } of rows) {
    anchorRow(token, cells[0].text, used);
    token.attrSet('data-title', cells[0].text);
    cells[0].token.attrSet('data-unsearched', '');
  }
}

/** Gives each row of a guide's equations an anchor and a title, for its layer's page to link to. */
function nameEquations({ columns, rows }, used) {
  for (const { token, cells } of rows) {
    const title = columns[0].startsWith('Eq') ? `Eq. ${cells[0].text}` : cells[0].text;
    const id = anchorRow(token, title, used);
    for (const { inline } of cells) inline.meta = { row: { id, title } };
  }
}

/** An interval goes under its figure, so that more columns stay in view. */
function lowerInterval(cell, { children }) {
  cell.attrSet('class', 'estimate');
  for (const child of children) child.content = child.content.replace(' [', '\n[');
}

/** On a phone, a table of prose shows each row as a block, with its columns' names. A table of figures scrolls. */
export function arrangeTables({ tokens }) {
  const used = new Set(tokens.map((token) => token.attrGet('id')));
  for (const table of tablesOf(tokens)) {
    const cells = table.rows.flatMap((row) => row.cells);
    const isFigures = cells.filter(({ text }) => /^[−+-]?\d/.test(text)).length > cells.length / 2;
    const isProse = table.rows.some((row) => row.cells.slice(1).some(({ text }) => text.length > PROSE));
    const isStacked = table.columns.includes('Default') || (isProse && !isFigures);
    if (isStacked) table.token.attrSet('class', 'stacked');
    else if (table.rows.every((row) => row.cells[0].text.length <= LABEL)) table.token.attrSet('class', 'pinned');
    for (const { token, inline, text, column } of cells) {
      const isObvious = table.columns.length === 2 || /^(Meaning|What|)$/.test(column);
      if (text !== 'required' && (!isObvious || /^(Eq|Default)/.test(column))) token.attrSet('data-label', column);
      // Markdown's alignment would also hold in the blocks of a phone.
      if (isStacked && token.attrGet('style'))
        token.attrSet('style', token.attrGet('style').replace('text-align', '--align'));
      if (text.length > 2 * PROSE) token.attrSet('class', 'prose');
      else if (!isStacked && /^[−+-]?[\d.]+ \[.*\]$/.test(text)) lowerInterval(token, inline);
      else if (/^[−+-]?\d[^a-z]*$/.test(text) && text.length < PROSE) token.attrSet('class', 'figure');
      else if (text.length > PROSE / 2 && text.includes(' ') && !isStacked) token.attrSet('class', 'phrase');
    }
    if (/equations/i.test(table.section)) nameEquations(table, used);
    else if (LOOK_UP_COLUMN.test(table.columns[0])) nameLookUps(table, used);
  }
}
