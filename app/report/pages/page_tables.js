// Tables that sort by mouse or keyboard.
'use strict';

/** Longer text may break anywhere, so that one name cannot push a table off the page. */
const LONG_TEXT = 24;

const compareText = new Intl.Collator('en', {numeric: true}).compare;

/** Numbers come before words, and empty cells last. */
function ascending(a, b) {
  const rank = (value) => typeof value === 'number' ? 0 : (value ?? '') === '' ? 2 : 1;
  return rank(a) - rank(b) || (rank(a) === 0 ? a - b : compareText(shown(a), shown(b)));
}

/** A cell that shows a column's value with its unit. */
const amountCell = (column, value) => ({value, text: amount(column, value, digits)});
/** For tabulate(): a column of fractions, as percentages. */
const shareOf = (column) => (row) => ({value: row[column], text: row[column] === null ? '' : percent(row[column])});

function addCell(line, {text, printed, isBad, expand}, className) {
  const cell = addElement(line, 'td', expand ? '' : text, className);
  if (isBad) cell.classList.add('bad');
  if (!expand) return;
  const button = addElement(cell, 'button', text, 'expander screen-only');
  addElement(cell, 'span', printed ?? text, 'print-only');
  button.ariaExpanded = false;
  button.onclick = () => {
    button.ariaExpanded = !line.expansion;
    if (line.expansion) {
      line.expansion.remove();
      line.expansion = null;
      return;
    }
    line.expansion = Object.assign(document.createElement('tr'), {className: 'expansion'});
    expand(Object.assign(line.expansion.insertCell(), {colSpan: line.cells.length}));
    line.after(line.expansion);
  };
}

/** A column's name may break after an underscore, but not before a short unit. */
const headingParts = (name) => name.split(/(?<=_)(?=[^_]{3})/);

function addHeading(head, name, className, sort) {
  const heading = addElement(head, 'th', '', className);
  heading.scope = 'col';
  // Where paper repeats the headings, it leaves buttons blank.
  for (const label of [addElement(heading, 'button', '', 'screen-only'), addElement(heading, 'span', '', 'print-only')]) {
    for (const part of headingParts(name)) label.append(part, document.createElement('wbr'));
  }
  // The button's own clicks and keys arrive here too.
  heading.onclick = () => {
    const descending = heading.ariaSort === 'ascending';
    for (const other of head.cells) other.ariaSort = null;
    heading.ariaSort = descending ? 'descending' : 'ascending';
    sort(descending ? -1 : 1);
  };
}

/**
 * A cell is a value, or an object: it sorts by `value`, shows `text`, and is red if `isBad`. With
 * `expand`, it is a button that opens a row for that function to fill, and paper shows `printed`.
 * Returns the <tr> of each row.
 */
function fillTable(table, names, rows) {
  const cells = rows.map((row) => row.map((cell) => cell instanceof Object ? cell : {value: cell, text: shown(cell)}));
  const classes = names.map((_, i) => {
    if (cells.some((row) => (row[i].printed ?? row[i].text).length > LONG_TEXT)) return 'long';
    return cells.some((row) => typeof row[i].value === 'number') ? 'number' : '';
  });
  table.replaceChildren();
  // Paper chooses a font in which a row of so many letters fits.
  const unbroken = (i) => cells.flatMap((row) => classes[i] ? row[i].text : row[i].text.split(' '));
  const letters = (name, i) => most([...name.split(' ').flatMap(headingParts), ...unbroken(i)].map((word) => word.length));
  table.style.setProperty('--letters', sum(names.map((name, i) => 1.5 + (classes[i] === 'long' ? LONG_TEXT : letters(name, i)))));
  const head = table.createTHead().insertRow();
  const body = table.createTBody();
  const lines = cells.map((row) => {
    const line = addElement(body, 'tr');
    row.forEach((cell, i) => addCell(line, cell, classes[i]));
    return line;
  });
  const order = [...lines.keys()];
  names.forEach((name, i) => addHeading(head, name, classes[i], (sign) => {
    order.sort((a, b) => sign * ascending(cells[a][i].value, cells[b][i].value));
    body.replaceChildren();
    for (const index of order) body.append(...[lines[index], lines[index].expansion].filter(Boolean));
  }));
  return lines;
}

/** `columns` maps each heading to a column's name, or to a function that gives a row's cell. */
function tabulate(table, columns, rows) {
  const cell = (row, column) => typeof column === 'string' ? amountCell(column, row[column]) : column(row);
  return fillTable(table, Object.keys(columns), rows.map((row) => Object.values(columns).map((column) => cell(row, column))));
}
