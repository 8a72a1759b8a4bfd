// The chart of sweep.html, and its controls.
'use strict';

const MOST_COLOURS = 12;
const MOST_NAMED_COLOURS = 24;
/** With more points, only the front and the best point have error bands. */
const MOST_BANDS = 100;
const CONTROLS = ['x', 'log-x', 'y', 'log-y', 'colour', 'bands'];
const HOLLOW = '#fff0';
let chart = null;

const knownValues = (name) => distinct(name).filter((value) => value !== null);
const isNumeric = (name) => points.every((row) => typeof (cell(row, name) ?? 0) === 'number');
const label = (name, value) => amount(name, value) || 'empty';

/** The points by colour: one series for each value, or for each range of many values. */
function series(name, rows) {
  const values = distinct(name);
  const numeric = isNumeric(name);
  const size = values.length > (numeric ? MOST_COLOURS : MOST_NAMED_COLOURS) ? Math.ceil(values.length / 6) : 1;
  const count = Math.ceil(values.length / size);
  const ordered = (numeric && count > 4) || count > PALETTE.length;
  const groups = Array.from({length: count}, (_, i) => {
    const members = values.slice(i * size, (i + 1) * size).map((value) => label(name, value));
    const text = members.length > 1 ? `${members[0]} to ${members.at(-1)}` : members[0];
    return {label: clipped(text, 40), colour: ordered ? shade(i / (count - 1)) : PALETTE[i], rows: []};
  });
  const rank = new Map(values.map((value, i) => [value, i]));
  for (const row of rows) groups[Math.floor(rank.get(cell(row, name)) / size)].rows.push(row);
  return groups;
}

/** Steps of a power of two, so that sizes come out as 256 KiB and not as 195.3 KiB. */
function binaryStep(values) {
  return 2 ** Math.max(Math.ceil(Math.log2((values.at(-1) - values[0] || values[0]) / 8)), 0);
}

function scale(id, banded) {
  const name = byId(id).value;
  const log = byId('log-' + id);
  if (!isNumeric(name)) {
    Object.assign(log, {disabled: true, checked: false});
    function callback(index) { return clipped(this.getLabelForValue(index), 30); }
    return axis(name, {type: 'category', labels: distinct(name).map((value) => label(name, value)), offset: true, ticks: {callback}});
  }
  const values = knownValues(name);
  const reach = [...values, ...banded.flatMap((row) => bandOf(row, name) ?? [])].sort(ascending);
  log.disabled = !(values[0] > 0);
  log.checked &&= !log.disabled;
  const isSize = unitOfColumn(name) === capacityUnit;
  if (log.checked) {
    const favourites = varied.includes(name) && values.length <= MOST_COLOURS ? values : [];
    return logAxis(name, reach.find((value) => value > 0) / 1.1, reach.at(-1) * 1.1,
                   {format: (value) => amount(name, value), base: isSize ? 2 : 10, favourites});
  }
  const ticks = {callback: (value) => amount(name, value, tickDigits), maxRotation: 0, autoSkipPadding: 16};
  if (values.every(Number.isInteger)) ticks.precision = 0;
  if (isSize) ticks.stepSize = binaryStep(values);
  const margin = 0.04 * (reach.at(-1) - reach[0]);
  const low = reach[0] < 0 ? reach[0] - margin : Math.max(reach[0] - margin, 0);
  return axis(name, {type: 'linear', suggestedMin: low, suggestedMax: reach.at(-1) + margin, ticks});
}

/** Draws a whisker through each point that has `bands`. */
const whiskers = {
  id: 'whiskers',
  beforeDatasetDraw({ctx, scales, data: {datasets}}, {index, meta}) {
    const pixel = (scale, value) => scale.getPixelForValue(Math.max(value, scale.min));
    ctx.save();
    Object.assign(ctx, {strokeStyle: datasets[index].borderColor, globalAlpha: 0.45, lineWidth: 1});
    ctx.beginPath();
    datasets[index].data.forEach(({bands: [across, up] = []}, i) => {
      const {x, y} = meta.data[i];
      const lines = [];
      if (across) {
        const [left, right] = across.map((end) => pixel(scales.x, end));
        lines.push([left, y, right, y], [left, y - 3, left, y + 3], [right, y - 3, right, y + 3]);
      }
      if (up) {
        const [low, high] = up.map((end) => pixel(scales.y, end));
        lines.push([x, low, x, high], [x - 3, low, x + 3, low], [x - 3, high, x + 3, high]);
      }
      for (const [x0, y0, x1, y1] of lines) {
        ctx.moveTo(x0, y0);
        ctx.lineTo(x1, y1);
      }
    });
    ctx.stroke();
    ctx.restore();
  },
};

function datasetsOf(rows, banded, [x, y, colour]) {
  const position = (name) => isNumeric(name) ? (row) => cell(row, name) : (row) => label(name, cell(row, name));
  const [across, up] = [position(x), position(y)];
  const place = (row) => ({x: across(row), y: up(row), row});
  const withBands = (row) => ({...place(row), bands: banded.has(row) ? [bandOf(row, x), bandOf(row, y)] : []});
  const radius = points.length > 500 ? 3 : 5;
  const mark = (text, marked, more) =>
    ({label: text, isMark: true, data: marked.map(place), backgroundColor: HOLLOW, borderColor: '#111', borderWidth: 1.5, ...more});
  return [
    ...series(colour, rows).map((group) => ({
      label: group.label,
      data: group.rows.map(withBands),
      borderColor: group.colour,
      backgroundColor: group.rows.map((row) => cell(row, 'feasible') ? group.colour : HOLLOW),
      pointRadius: radius,
    })),
    ...rows.some((row) => !cell(row, 'feasible')) ? [mark('hollow: misses a requirement', [], {borderColor: GREY, borderWidth: 1})] : [],
    ...best ? [mark('Pareto front', rows.filter((row) => cell(row, 'pareto')), {pointRadius: radius + 3.5}),
               mark('best', rows.filter((row) => row === best), {pointRadius: radius + 10, pointStyle: 'rectRot'})] : [],
  ];
}

function legendOf(datasets, colour) {
  // The library would copy each swatch from the first point of its series, which may be hollow.
  const generateLabels = (drawn) => datasets.map((set, datasetIndex) => ({
    text: set.label, datasetIndex, hidden: !drawn.isDatasetVisible(datasetIndex), fontColor: Chart.defaults.color,
    fillStyle: set.isMark ? HOLLOW : set.borderColor, strokeStyle: set.borderColor, lineWidth: set.borderWidth ?? 1,
    pointStyle: set.pointStyle ?? 'circle',
  }));
  return {title: {display: true, text: `Colour: ${colour}`}, labels: {usePointStyle: true, generateLabels}};
}

function tooltipOf(names) {
  const line = (row, name) => `${name}: ${label(name, cell(row, name))}${bandOf(row, name) ? ` (${bandText(row, name)})` : ''}`;
  return {
    // Points that coincide would make it taller than the window.
    filter: (item, _, items) => item === items.find(({dataset}) => !dataset.isMark),
    callbacks: {
      title: ([item]) => item ? `Point ${cell(item.raw.row, 'point')}` : '',
      label: ({raw}) => names.map((name) => line(raw.row, name)),
      footer: ([item]) => item ? missesOf(item.raw.row).map((miss) => `Misses ${miss}`) : [],
    },
  };
}

function plotGrid(rows, names) {
  const banded = names.filter((name) => BANDS.has(name));
  const columns = [...new Set(['point', ...names, 'feasible', 'pareto'])];
  return [
    [...columns, 'misses', ...banded.flatMap((name) => [`low_${name}`, `high_${name}`])],
    ...rows.map((row) => [...columns.map((name) => cell(row, name)), missesOf(row).join('; '),
                          ...banded.flatMap((name) => bandOf(row, name) ?? [null, null])]),
  ];
}

function drawPlot() {
  const chosen = ['x', 'y', 'colour'].map((id) => byId(id).value);
  const [x, y, colour] = chosen;
  const numeric = [x, y].filter(isNumeric);
  const rows = points.filter((row) => numeric.every((name) => cell(row, name) !== null));
  byId('bands').disabled = !BANDS.has(x) && !BANDS.has(y);
  const hasBands = byId('bands').checked && !byId('bands').disabled;
  const banded = !hasBands ? [] : rows.filter((row) => rows.length <= MOST_BANDS || cell(row, 'pareto') || row === best);
  const datasets = datasetsOf(rows, new Set(banded), chosen);
  const described = [...new Set([...varied, ...chosen])];
  const whiskerNotes = [...new Set([x, y])].filter((name) => hasBands && BANDS.has(name))
      .map((name) => `Whiskers on ${name}: ${BANDS.get(name).name}${banded.length < rows.length ? ', of the front only' : ''}.`);
  byId('heading').textContent = `${y} against ${x}`;
  const options = {
    scales: {x: scale('x', banded), y: scale('y', banded)},
    plugins: {legend: legendOf(datasets, colour), tooltip: tooltipOf(described)},
  };
  chart = drawChart('plot', {type: 'scatter', data: {datasets}, options, plugins: [whiskers]}, () => plotGrid(rows, described), whiskerNotes.join(' '));
  byId('meanings').textContent = [
    ...[...new Set([x, y])].filter(meaningOf).map((name) => `${name}: ${meaningOf(name)}.`),
    ...whiskerNotes,
    byId('bands').disabled && BANDS.size > 0 && `Only these have error bands: ${[...BANDS.keys()].join(', ')}.`,
    rows.length < points.length && `Left out for an empty cell: ${counted(points.length - rows.length, 'point')}.`,
  ].filter(Boolean).join('\n');
}

function usualChoices() {
  const names = [...sweep.goals.map(goalColumn), 'latency_ms', 'area_mm2', 'point'].filter((name) => columnIndex.has(name));
  // A column of one value would put all points on a line.
  const [x, y] = new Set([...names.filter((name) => knownValues(name).length > 1), ...names]);
  const isWide = (values) => values[0] > 0 && values.at(-1) / values[0] >= 30;
  const colour = distinct('workload').length > 1 ? 'workload' : varied.findLast((name) => name !== x && distinct(name).length > 1) ?? varied[0] ?? 'feasible';
  return {x, y, colour, 'log-x': isWide(knownValues(x)), 'log-y': isWide(knownValues(y)), 'bands': true};
}

/** The address holds the choices, so that Back, a reload and a bookmark all bring back one view. */
function showAddress() {
  const stored = new URLSearchParams(location.hash.slice(1));
  const usual = usualChoices();
  for (const id of CONTROLS) {
    if (byId(id).type === 'checkbox') byId(id).checked = stored.has(id) ? stored.get(id) === 'true' : usual[id];
    else byId(id).value = columnIndex.has(stored.get(id)) ? stored.get(id) : usual[id];
  }
  drawPlot();
}

function setUpPlot() {
  for (const id of CONTROLS) {
    const control = byId(id);
    if (control.type !== 'checkbox') control.append(...[...new Set([...varied, ...sweep.columns])].map((name) => new Option(name)));
    control.onchange = () => {
      drawPlot();
      const choices = CONTROLS.map(byId).map((each) => [each.id, each.type === 'checkbox' ? each.checked : each.value]);
      history.replaceState(null, '', '#' + new URLSearchParams(choices));
    };
  }
  addEventListener('hashchange', showAddress);
  showAddress();
}
