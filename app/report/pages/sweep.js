'use strict';

const MOST_COLOURS = 12;
const columnIndex = new Map(data.columns.map((name, i) => [name, i]));
const cell = (row, name) => row[columnIndex.get(name)];
const points = data.rows.filter((row) => cell(row, 'status') === 'ok');
const goalColumns = data.goals.map((goal) => goal.slice(4));
const distinct = (name) => [...new Set(points.map((row) => cell(row, name)))].sort(ascending);
const isNumeric = (name) => points.every((row) => typeof cell(row, name) === 'number');
const inWords = (goal) => (goal.startsWith('max') ? 'largest ' : 'smallest ') + goal.slice(4);
let chart = null;

/** The points by colour: one series for each value, or for each band of many numbers. */
function series(name) {
  const values = distinct(name);
  const numeric = isNumeric(name);
  const band = numeric && values.length > MOST_COLOURS ? Math.ceil(values.length / 6) : 1;
  const count = Math.ceil(values.length / band);
  const ordered = (numeric && count > 4) || count > PALETTE.length;
  const groups = Array.from({length: count}, (_, i) => {
    const members = values.slice(i * band, (i + 1) * band).map(shown);
    const label = members.length > 1 ? `${members[0]} to ${members.at(-1)}` : members[0];
    return {label, colour: ordered ? shade(i / (count - 1)) : PALETTE[i], rows: []};
  });
  const rank = new Map(values.map((value, i) => [value, i]));
  for (const row of points) groups[Math.floor(rank.get(cell(row, name)) / band)].rows.push(row);
  return groups;
}

function scale(axis) {
  const name = byId(axis).value;
  const title = {display: true, text: name};
  const values = distinct(name);
  const log = byId('log-' + axis);
  log.disabled = !isNumeric(name) || values[0] <= 0;
  if (!isNumeric(name)) return {type: 'category', labels: values.map(shown), offset: true, title};
  const options = {type: log.checked && !log.disabled ? 'logarithmic' : 'linear', title,
                   ticks: {callback: shown}};
  if (options.type === 'linear') return {...options, grace: '4%'};
  if (values.length <= MOST_COLOURS) {
    options.afterBuildTicks = (built) => { built.ticks = values.map((value) => ({value})); };
  }
  return {...options, min: values[0] / 1.1, max: values.at(-1) * 1.1};
}

function draw() {
  const [x, y, colour] = ['x', 'y', 'colour'].map((id) => byId(id).value);
  const position = (name) => isNumeric(name) ? (row) => cell(row, name) : (row) => shown(cell(row, name));
  const [across, up] = [position(x), position(y)];
  const place = (row) => ({x: across(row), y: up(row), row});
  const radius = points.length > 500 ? 3 : 5;
  const groups = series(colour);
  const datasets = groups.map((group) => ({
    label: group.label,
    data: group.rows.map(place),
    borderColor: group.colour,
    backgroundColor: ({raw}) => raw && !cell(raw.row, 'feasible') ? '#fff0' : group.colour,
    pointRadius: radius,
  }));
  const ring = {isRing: true, backgroundColor: '#fff0', borderColor: '#111', borderWidth: 1.5};
  datasets.push(
      {...ring, label: 'Pareto front', pointRadius: radius + 3.5,
       data: points.filter((row) => cell(row, 'pareto')).map(place)},
      {...ring, label: 'best', pointRadius: radius + 10, pointStyle: 'rectRot',
       data: points.filter((row) => cell(row, 'point') === data.best).map(place)});
  const described = [...new Set(['point', ...data.varied, x, y, colour])];
  const legend = {
    position: 'right',
    title: {display: true, text: colour},
    labels: {usePointStyle: true, filter: (item) => groups.length <= 24 || item.datasetIndex >= groups.length},
  };
  const tooltip = {
    displayColors: false,
    filter: (item) => !item.dataset.isRing,
    callbacks: {label: ({raw}) => described.map((name) => `${name}: ${shown(cell(raw.row, name))}`)},
  };
  chart?.destroy();
  chart = new Chart(byId('plot'), {
    type: 'scatter',
    data: {datasets},
    options: {scales: {x: scale('x'), y: scale('y')}, plugins: {legend, tooltip}},
  });
  explain([x, y]);
}

function explain(names) {
  const meaning = (name) => data.meanings[columnIndex.get(name)].replaceAll('`', '');
  const lines = names.filter(meaning).map((name) => `${name}: ${meaning(name)}.`);
  if (data.feasible < data.points - data.failed) lines.push('Hollow points miss a requirement.');
  byId('meanings').textContent = lines.join('\n');
}

function setUpControls() {
  const chosen = {x: goalColumns[0], y: goalColumns[1] ?? 'latency_ms'};
  chosen.colour = data.varied.findLast((name) => name !== chosen.x) ?? data.varied[0];
  for (const [id, name] of Object.entries(chosen)) {
    for (const column of new Set([...data.varied, ...data.columns])) addElement(byId(id), 'option', column);
    byId(id).value = name;
  }
  for (const axis of ['x', 'y']) {
    const values = distinct(chosen[axis]);
    byId('log-' + axis).checked = values[0] > 0 && values.at(-1) / values[0] >= 30;
  }
  for (const control of document.querySelectorAll('select, input')) control.onchange = draw;
}

function list(id, names, keep) {
  const columns = [...new Set(['point', ...data.varied, ...names])];
  fillTable(byId(id), columns, data.rows.filter(keep).map((row) => columns.map((name) => cell(row, name))));
}

byId('title').textContent = 'Sweep of ' + (distinct('workload').join(', ') || 'failed points');
byId('counts').textContent =
    `${shown(data.points)} points: ${shown(data.feasible)} feasible, ${shown(data.failed)} failed.` +
    (data.rows.length < data.points ? ` This page holds ${shown(data.rows.length)}, with the whole front.` : '');
byId('goals').textContent = `Feasible points that none beats in all of: ${data.goals.map(inWords).join(', ')}.` +
    (data.best >= 0 ? ` Point ${data.best} has the ${inWords(data.bestGoal)}.` : '');
byId('failures').hidden = data.failed === 0;
list('front', [...goalColumns, data.bestGoal.slice(4)], (row) => cell(row, 'pareto'));
list('failed', ['message'], (row) => cell(row, 'status') === 'failed');
setUpControls();
draw();
