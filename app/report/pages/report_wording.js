// How report.html writes amounts and names.
'use strict';

const sum = (values) => values.reduce((a, b) => a + b, 0);
const most = (values) => values.reduce((a, b) => Math.max(a, b), 0);
const round = (value) => value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
const digits = (value) => value.toLocaleString('en', {maximumSignificantDigits: 3});
const percent = (fraction) => fraction > 0.999 && fraction < 1 ? 'over 99.9%' : digits(100 * fraction) + '%';
const words = (name) => name.replaceAll('_', ' ');

/** The largest of the units, each `step` times the one before, that the value reaches. */
function unitFor(value, names, step = 1000, first = 1) {
  const index = Math.min(Math.max(Math.floor(Math.log(value / first) / Math.log(step)), 0), names.length - 1);
  return {name: names[index], size: first * step ** index};
}
const trafficUnit = (bytes) => unitFor(bytes, ['B', 'kB', 'MB', 'GB', 'TB']);
const capacityUnit = (bytes) => unitFor(bytes, ['B', 'KiB', 'MiB', 'GiB'], 1024);
const timeUnit = (ms) => unitFor(ms, ['ns', 'µs', 'ms', 's'], 1000, 1e-6);
const energyUnit = (uj) => unitFor(uj, ['pJ', 'nJ', 'µJ', 'mJ', 'J'], 1000, 1e-6);
const inUnit = (unitOf, value) => `${digits(value / unitOf(value).size)} ${unitOf(value).name}`;

function shortNames(group) {
  const names = group.op_names.split(';');
  return names.length > 3 ? `${names[0]} … ${names.at(-1)}` : names.join(', ');
}

function barTitle(bar) {
  return bar.length > 1 ? `Groups ${bar[0].group} to ${bar.at(-1).group}` : `Group ${bar[0].group}: ${shortNames(bar[0])}`;
}
