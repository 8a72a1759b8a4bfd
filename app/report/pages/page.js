// What every page shares. Users' text reaches the document only through textContent.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);
const byId = (id) => document.getElementById(id);

const sum = (values) => values.reduce((a, b) => a + b, 0);
const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/** A grid is the columns' names and then the rows, as json_grid() writes it. */
const records = ([names, ...rows]) => rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]])));
const gridOf = (rows, names) => [names, ...rows.map((row) => names.map((name) => row[name]))];

function addElement(parent, tag, text = '', className = '') {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  if (className) element.className = className;
  return element;
}

/** Saved files take their names from the title, and saved pictures show the `details` too. */
function setTitle(text, ...details) {
  byId('title').textContent = document.title = text;
  byId('title').dataset.details = details.filter(Boolean).join(' · ');
}

/** A paragraph for each line that is not empty. */
function fillLines(element, lines) {
  element.replaceChildren();
  for (const line of lines.filter(Boolean)) addElement(element, 'p', line);
  element.hidden = !element.hasChildNodes();
}

/** Each card is [name, value, remark], with `true` after them if it is bad news. */
function fillCards(element, cards) {
  element.replaceChildren();
  for (const [name, value, remark, isBad] of cards.filter(Boolean)) {
    const card = addElement(element, 'div', '', isBad ? 'bad' : '');
    addElement(card, 'span', name);
    addElement(card, 'b', value);
    addElement(card, 'span', remark);
  }
}

/** Fills a <dl> from pairs of a name and its text. */
function fillPairs(list, pairs) {
  list.replaceChildren();
  for (const [name, text, hint = ''] of pairs) {
    const pair = addElement(list, 'div');
    pair.title = hint;
    addElement(pair, 'dt', name);
    addElement(pair, 'dd', text);
  }
}
