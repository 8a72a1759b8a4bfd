// The points of sweep.html, and what can be said of each.
'use strict';

const sweep = Object.assign(...data);
const columnIndex = new Map(sweep.columns.map((name, i) => [name, i]));
const cell = (row, name) => row[columnIndex.get(name)] ?? null;
const points = sweep.rows.filter((row) => cell(row, 'status') === 'ok');
const best = points.find((row) => cell(row, 'point') === sweep.best);
const varied = sweep.varied.map((key) => key.column);
const goalColumn = (goal) => goal.slice('min:'.length);
const inWords = (goal) => (goal.startsWith('max') ? 'largest ' : 'smallest ') + goalColumn(goal);
const distinct = (name) => [...new Set(points.map((row) => cell(row, name)))].sort(ascending);
const meaningOf = (name) => sweep.meanings[columnIndex.get(name)].replaceAll('`', '');

/** A row ends with the numbers of the requirements that it misses. */
const missesOf = (row) => row.at(-1).map((index) => {
  const {text, column} = sweep.requirements[index];
  const value = cell(row, column);
  if (column === 'buildable' && cell(row, 'warnings')) return `${text} (${cell(row, 'warnings')})`;
  if (typeof value === 'boolean') return text;
  const roundsToLimit = amount(column, value) === amount(column, Number(text.split(/[<>=]/).at(-1)));
  return `${text} (has ${amount(column, value, roundsToLimit ? allDigits : fourDigits) || 'none'})`;
});

/** The value times the ends of the band around `energy`, or over them where `power` is -1. */
function energyBand(energy, power) {
  const ends = ['low', 'high'].map((end) => energy.replace(/_(?=[um]j$)/, `_${end}_`));
  const around = (row, value) => ends.map((end) => value * (cell(row, end) / cell(row, energy)) ** power);
  return {name: '80% band', needs: ends[0], around};
}

function seedBand(deviation) {
  return {name: 'one deviation over the seeds', needs: deviation, around: (row, value) => [-1, 1].map((sign) => value + sign * cell(row, deviation))};
}

const BANDS = new Map(Object.entries({
  energy_uj: energyBand('energy_uj', 1),
  power_w: energyBand('energy_uj', 1),
  system_tops_per_w: energyBand('energy_uj', -1),
  total_energy_mj: energyBand('total_energy_mj', 1),
  top1_percent: seedBand('top1_sd_percent'),
  logit_error: seedBand('logit_error_sd'),
}).filter(([name, {needs}]) => columnIndex.has(name) && points.some((row) => cell(row, needs) !== null)));

/** The low and the high end, or nothing. */
function bandOf(row, name) {
  const band = BANDS.get(name);
  if (!band || cell(row, name) === null || cell(row, band.needs) === null) return null;
  const ends = band.around(row, cell(row, name));
  return ends.every(Number.isFinite) ? ends.sort((a, b) => a - b) : null;
}

function bandText(row, name) {
  const ends = bandOf(row, name);
  return ends ? `${BANDS.get(name).name}: ${ends.map((end) => amount(name, end, digits)).join(' to ')}` : '';
}
