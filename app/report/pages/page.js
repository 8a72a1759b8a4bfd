// What every page shares. Users' text reaches the document only through textContent.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#7f7f7f'];

Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.font.family = 'system-ui, sans-serif';
Chart.defaults.font.size = 13;
Chart.defaults.color = '#39424f';

/** From dark blue at 0 to yellow at 1, in order of lightness. */
function shade(position) {
  return `hsl(${255 - 205 * position}, 70%, ${28 + 24 * position}%)`;
}

function shown(value) {
  if (typeof value !== 'number') return String(value ?? '');
  return value.toLocaleString('en', Number.isInteger(value) ? {} : {maximumSignificantDigits: 4});
}

function addElement(parent, tag, text = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

function ascending(a, b) {
  return typeof a === 'number' && typeof b === 'number' ? a - b : shown(a).localeCompare(shown(b));
}

/** Fills a table whose rows sort by a click on a heading. */
function fillTable(table, names, rows, sorted = -1, descending = false) {
  table.replaceChildren();
  const head = table.createTHead().insertRow();
  const alignment = names.map((_, i) => rows.some((row) => typeof row[i] === 'number') ? 'number' : '');
  names.forEach((name, i) => {
    const heading = addElement(head, 'th', name);
    heading.className = alignment[i];
    if (i === sorted) heading.setAttribute('aria-sort', descending ? 'descending' : 'ascending');
    heading.onclick = () => {
      const reverse = i === sorted && !descending;
      rows.sort((a, b) => (reverse ? -1 : 1) * ascending(a[i], b[i]));
      fillTable(table, names, rows, i, reverse);
    };
  });
  const body = table.createTBody();
  for (const row of rows) {
    const line = addElement(body, 'tr');
    row.forEach((value, i) => { addElement(line, 'td', shown(value)).className = alignment[i]; });
  }
}
