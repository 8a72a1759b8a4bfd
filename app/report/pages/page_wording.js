// How pages write amounts and names.
'use strict';

const numberFormat = (options) => new Intl.NumberFormat('en', options).format;
const digits = numberFormat({maximumSignificantDigits: 3});
const fourDigits = numberFormat({maximumSignificantDigits: 4});
const tickDigits = numberFormat({maximumSignificantDigits: 7});
const allDigits = numberFormat({maximumSignificantDigits: 15});
const round = (value) => value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
const percent = (fraction) => fraction > 0.999 && fraction < 1 ? 'over 99.9%' : digits(100 * fraction) + '%';
const words = (name) => name.replaceAll('_', ' ');
const counted = (count, noun) => `${shown(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Of the column `warnings`. */
const warningsOf = (text) => text ? text.split(' | ') : [];

function shown(value) {
  if (typeof value !== 'number') return String(value ?? '');
  return Number.isInteger(value) ? allDigits(value) : fourDigits(value);
}

/** Without its middle, since the names of layers differ at either end. */
function clipped(text, length) {
  const letters = [...text.replace(/\s+/g, ' ')];
  if (letters.length <= length) return letters.join('');
  const head = Math.ceil((length - 1) / 2);
  return [...letters.slice(0, head), '…', ...letters.slice(letters.length - (length - 1 - head))].join('').replace(/…[ …]*…/, '…');
}

/** The largest of the units, each `step` times the one before, that the value reaches. */
function unitFor(value, names, step = 1000, first = 1) {
  const reached = names.findLastIndex((_, i) => Math.abs(value) >= 0.9995 * first * step ** i);
  const index = Math.max(reached, 0);
  return {name: names[index], size: first * step ** index};
}
const trafficUnit = (bytes) => unitFor(bytes, ['B', 'kB', 'MB', 'GB', 'TB']);
const capacityUnit = (bytes) => unitFor(bytes, ['B', 'KiB', 'MiB', 'GiB'], 1024);
const timeUnit = (ms) => unitFor(ms, ['ns', 'µs', 'ms', 's'], 1000, 1e-6);
const energyUnit = (uj) => unitFor(uj, ['pJ', 'nJ', 'µJ', 'mJ', 'J'], 1000, 1e-6);
const powerUnit = (watts) => unitFor(watts, ['nW', 'µW', 'mW', 'W'], 1000, 1e-9);
const fixedUnit = (name) => () => ({name, size: 1});

function inUnit(unitOf, value, format = digits) {
  if (value === 0) return '0';
  const {name, size} = unitOf(value);
  return `${format(value / size)}${name === '%' ? '' : ' '}${name}`.trim();
}

/** A column's name ends in its unit. The first match counts. */
const COLUMN_UNITS = [
  [/(^|_)tops_per_w$/, fixedUnit('TOPS/W')],
  [/^tops_per_mm2$/, fixedUnit('TOPS/mm²')],
  [/_gb_per_s$/, fixedUnit('GB/s')],
  [/_per_[a-z0-9]+$|^param_/, null],
  [/(^|_)(ddr_(read|write|total|bus|floor)|estimated_ddr|traffic|eviction|array_write|core_to_core)_bytes$/, trafficUnit],
  [/^(read_.*|write_.*|other_traffic_.*|switch)_bytes$/, trafficUnit],
  [/_bytes$/, capacityUnit],
  [/_ms$/, timeUnit],
  [/_ns$/, (ns) => unitFor(ns, ['ns', 'µs', 'ms', 's'])],
  [/(timing_.*|overhead|latency)_cycles$/, fixedUnit('cycles')],
  [/_uj$/, energyUnit],
  [/_mj$/, (mj) => unitFor(mj, ['pJ', 'nJ', 'µJ', 'mJ', 'J'], 1000, 1e-9)],
  [/_w$/, powerUnit],
  [/_mhz$/, (mhz) => unitFor(mhz, ['kHz', 'MHz', 'GHz'], 1000, 1e-3)],
  ...Object.entries({mm2: 'mm²', v: 'V', nm: 'nm', us: 'µs', pj: 'pJ', mw: 'mW', c: '°C', ohm: 'Ω', s: 's', db: 'dB', percent: '%', days: 'days'})
      .map(([suffix, name]) => [new RegExp(`_${suffix}$`), fixedUnit(name)]),
];
const unitOfColumn = (column) => COLUMN_UNITS.find(([pattern]) => pattern.test(column))?.[1];

/** "256 KiB" for 262144 in `sram_size_bytes`. */
function amount(column, value, format = fourDigits) {
  if (typeof value !== 'number') return shown(value);
  const unitOf = unitOfColumn(column);
  if (unitOf) return inUnit(unitOf, value, format);
  return Number.isInteger(value) ? shown(value) : format(value);
}
