// What the pages of runs and of generations share: where bytes, time and area go.
// Each of `bars` has a `name` and the table's `rows` that it adds up.
'use strict';

function hatched(colour) {
  const tile = Object.assign(document.createElement('canvas'), {width: 6, height: 6});
  const pen = tile.getContext('2d');
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 6, 6);
  pen.fillStyle = '#ffffffb0';
  for (let i = 0; i < 6; ++i) pen.fillRect(i, 5 - i, 1, 1);
  return pen.createPattern(tile, 'repeat');
}

const CAUSES = [
  {label: 'input, output', fill: GREEN, read: 'input', write: 'output'},
  {label: 'activation', fill: SKY, read: 'activation', write: 'activation'},
  {label: 'state', fill: GREY, read: 'state', write: 'state'},
  {label: 'weight', fill: BLUE, read: 'weight'},
  {label: 'weight reload', fill: hatched(ORANGE), read: 'weight_reload'},
  {label: 'halo', fill: hatched(PINK), read: 'halo'},
  {label: 'reread', fill: hatched(INK), read: 'reread'},
  {label: 'spill', fill: hatched(RED), read: 'spill', write: 'spill'},
  {label: 'layout', fill: hatched(GREY), read: 'layout', write: 'layout'},
];
const WAYS = {read: 'read', write: 'written'};
const causeColumn = (cause, way) => `${way}_${cause[way]}_bytes`;
const CAUSE_COLUMNS = Object.keys(WAYS).flatMap((way) => CAUSES.filter((cause) => cause[way]).map((cause) => causeColumn(cause, way)));
const moved = (row, cause, way) => cause[way] ? row[causeColumn(cause, way)] : 0;

const ACTIVITIES = [
  ['compute', 'macros compute', BLUE], ['vector', 'vector units', SKY], ['ddr', 'wait for DDR', ORANGE],
  ['sram', 'wait for SRAM', GREEN], ['noc', 'wait for NoC', PINK], ['weight_write', 'weight writes', RED],
  ['launch', 'launch', GREY],
];
const ACTIVITY_COLUMNS = ACTIVITIES.map(([activity]) => `${activity}_cycles`);

const namesOf = (bars) => bars.map((bar) => bar.name);
const totals = (bars, value) => bars.map((bar) => sum(bar.rows.map(value)));

/** Two bars for each: what it reads, and what it writes. */
function drawTraffic(id, bars, more) {
  const halves = bars.flatMap((bar) => Object.keys(WAYS).map((way) => ({...bar, way, name: `${bar.name}: ${WAYS[way]}`})));
  const parts = CAUSES.map((cause) => ({
    label: cause.label,
    fill: cause.fill,
    values: halves.map(({rows, way}) => sum(rows.map((row) => moved(row, cause, way)))),
  }));
  drawBars(id, {names: namesOf(halves), parts, quantity: 'DDR traffic', unitOf: trafficUnit, ...more});
}

/** `column` has each row's milliseconds, which its cycles share out. */
function drawTime(id, bars, column, more) {
  const share = (row, activity) => row[`${activity}_cycles`] / (sum(ACTIVITY_COLUMNS.map((name) => row[name])) || 1);
  const parts = ACTIVITIES.map(([activity, label, fill]) => ({label, fill, values: totals(bars, (row) => row[column] * share(row, activity))}));
  drawBars(id, {names: namesOf(bars), parts, quantity: 'Time', unitOf: timeUnit, ...more});
}

/** Of the table `area`. */
function drawArea(id, components) {
  const rows = components.filter((row) => row.area_mm2 > 0).sort((a, b) => b.area_mm2 - a.area_mm2);
  drawBars(id, {
    names: rows.map((row) => words(row.component)),
    parts: [{label: 'area', fill: GREEN, values: rows.map((row) => row.area_mm2)}],
    quantity: 'Area',
    unitOf: fixedUnit('mm²'),
    footerOf: (i) => [`${percent(rows[i].area_fraction)} of the chip`],
    grid: () => gridOf(rows, ['component', 'area_mm2', 'area_fraction']),
  });
}

const areaCard = (summary, remark = '') =>
  ['Area', inUnit(fixedUnit('mm²'), summary.area_mm2), summary.buildable ? remark : 'the chip is UNBUILDABLE', !summary.buildable];

/** Nothing without other masters. Their power is in no other figure. */
const otherMastersCard = (summary) => (summary.other_traffic_gb_per_s > 0 || !summary.other_traffic_meets_rate) && [
  'Other masters', `${digits(summary.other_traffic_gb_per_s)} GB/s`,
  `${summary.other_traffic_meets_rate ? 'they get' : 'they MISS'} their rate, and add ${inUnit(powerUnit, summary.other_traffic_power_w)} meanwhile`,
  !summary.other_traffic_meets_rate,
];

/** What a saved picture says of its run. */
const detailsOf = (summary) => [summary.label, summary.overrides, summary.batch > 1 && `batch ${summary.batch}`];

/** The parts of the line under a page's title; some are empty. */
const setupOf = (summary) => [
  summary.label, summary.overrides, `batch ${summary.batch}`, summary.warm && 'warm', summary.replicas > 1 && `${summary.replicas} replicas`,
  `${summary.activation_bits}-bit activations, ${summary.weight_bits}-bit weights`, `objective ${summary.objective}`,
];
const originOf = (summary) => `cimsim ${summary.cimsim_version}, run ${summary.run_id}.`;
