// The groups of report.html: their bars, their table and their operators.
'use strict';

/** As many named bars as fit on a sheet of paper. */
const MOST_BARS = 48;
const MOST_ROWS = 5000;
const MOST_NAMES_IN_TOOLTIP = 12;

const FOOTPRINT_PARTS = {
  kept: GREY, input: GREEN, weight: BLUE, parameter: PINK, intermediate: ORANGE, partial_sum: RED, output: SKY,
};

const runsOf = (items, size) => Array.from({length: Math.ceil(items.length / size)}, (_, i) => items.slice(i * size, (i + 1) * size));
/** Runs of neighbours, so that there are at most `limit`. */
const bins = (items, limit) => runsOf(items, Math.max(Math.ceil(items.length / limit), 1));

const opNames = (groups) => groups.flatMap((group) => group.ops.map((op) => op.op));
const isLong = (names) => names.length > 2 && names.join(', ').length > 30;
const shortNames = (names) => isLong(names) ? `${names[0]} … ${names.at(-1)}` : names.join(', ');
const numbers = (groups) => groups.length > 1 ? `${groups[0].group}–${groups.at(-1).group}` : `${groups[0].group}`;
const barOf = (rows) => ({rows, name: `${numbers(rows)}: ${shortNames(opNames(rows))}`});
const byExcess = (groups) => [...groups].sort((a, b) => b.excess_bytes - a.excess_bytes || b.ddr_total_bytes - a.ddr_total_bytes);

function barTitle(groups) {
  const names = opNames(groups);
  const left = names.length - MOST_NAMES_IN_TOOLTIP;
  if (left > 1) names.splice(MOST_NAMES_IN_TOOLTIP - 1, left, `${shown(left)} more`);
  return `Group${groups.length > 1 ? 's' : ''} ${numbers(groups)}: ${names.join(', ')}`;
}

/** The choices of which groups have bars. Each gives the bars of a chart that measures `column`. */
function groupViews(groups) {
  const each = (rows) => rows.map((group) => barOf([group]));
  if (groups.length <= MOST_BARS) return [{name: '', bars: () => each(groups)}];
  const all = bins(groups, MOST_BARS);
  const largest = (column) => [...groups].sort((a, b) => b[column] - a[column]).slice(0, MOST_BARS);
  // Where it can, a range holds whole bars of the first choice, so that a click on one shows all its groups.
  const size = MOST_BARS - MOST_BARS % all[0].length || MOST_BARS;
  const ranges = runsOf(groups, size);
  return [
    {name: `all ${shown(groups.length)} groups, ${all[0].length} to a bar`, bars: () => all.map(barOf)},
    {name: `the largest ${MOST_BARS} groups of each chart`, bars: (column) => each(largest(column))},
    ...ranges.map((rows) => ({name: `groups ${clipped(barOf(rows).name, 70)}`, bars: () => each(rows), rows})),
  ];
}

function drawGroupTraffic(bars, more) {
  const parts = CAUSES.flatMap((cause) => [['read', 1], ['write', -1]].map(([way, sign]) => ({
    label: cause.label,
    detail: `${words(cause[way] ?? '')} ${WAYS[way]}`,
    fill: cause.fill,
    values: totals(bars, (group) => sign * moved(group, cause, way)),
  })));
  drawBars('group-traffic', {
    names: namesOf(bars), parts, quantity: 'Written ← DDR traffic → Read', unitOf: trafficUnit, unsigned: true,
    lines: [{x: 0, name: ''}], ...more,
  });
}

function drawFootprints(bars, replicas, more) {
  const parts = Object.entries(FOOTPRINT_PARTS).map(([part, fill]) =>
    ({label: words(part), fill, values: totals(bars, (group) => group[`resident_${part}_bytes`])}));
  const capacity = data.chip.sram / replicas;
  byId('share').textContent = replicas > 1 ? `Each of the ${replicas} replicas has ${inUnit(capacityUnit, capacity)}.` : '';
  const lines = [{x: capacity, name: 'capacity'}, {x: 0.8 * capacity, name: '80%', dashed: true}];
  drawBars('resident', {names: namesOf(bars), parts, quantity: 'Footprint', unitOf: capacityUnit, lines, ...more});
}

function drawGroupEnergy(bars, more) {
  const parts = [
    {label: 'chip', fill: BLUE, values: totals(bars, (group) => group.chip_energy_uj)},
    {label: 'DDR', fill: ORANGE, values: totals(bars, (group) => group.energy_uj - group.chip_energy_uj)},
  ];
  drawBars('group-energy', {names: namesOf(bars), parts, quantity: 'Energy', unitOf: energyUnit, ...more});
}

/** `follow` takes the groups of a bar that is clicked. */
function drawGroups({summary, groups, subject}, view, follow) {
  const about = (bars, columns) => ({
    subject: [subject, view.name].filter(Boolean).join(' · '),
    grid: () => gridOf(groups, ['group', 'op_names', ...columns]),
    titleOf: (i) => barTitle(bars[i].rows),
    onClick: ({x, y}, [item], chart) => item && chart.isPointInArea({x, y}) && setTimeout(follow, 0, bars[item.index].rows),
  });
  const [time, energy, traffic] = ['latency_ms', 'energy_uj', 'ddr_total_bytes'].map(view.bars);
  const fullest = view.bars('resident_bytes')
      .map(({rows}) => barOf([rows.reduce((a, b) => b.resident_bytes > a.resident_bytes ? b : a)]));
  const footprint = Object.keys(FOOTPRINT_PARTS).map((part) => `resident_${part}_bytes`);
  drawTime('group-time', time, 'latency_ms', about(time, ['latency_ms', ...ACTIVITY_COLUMNS]));
  drawGroupEnergy(energy, about(energy, ['energy_uj', 'chip_energy_uj']));
  drawGroupTraffic(traffic, about(traffic, ['ddr_total_bytes', ...CAUSE_COLUMNS]));
  drawFootprints(fullest, summary.replicas, about(fullest, ['resident_bytes', ...footprint]));
  byId('largest').hidden = time[0].rows.length === 1;
  byId('printed-view').textContent = view.name && `The bars show ${view.name}.`;
}

function listOperators(box, group) {
  if (group.trap !== 'none') addElement(box, 'p', group.diagnosis, 'note');
  tabulate(addElement(box, 'table'), {
    'Operator': 'op', 'Type': 'type', 'Result': 'output_shape', 'MACs': 'macs', 'Time': 'latency_ms',
    'Energy': 'energy_uj', 'DDR': 'ddr_total_bytes',
  }, group.ops);
}

/** Returns the row of each group that is listed. */
function listGroups(groups) {
  const listed = groups.length > MOST_ROWS ? byExcess(groups).slice(0, MOST_ROWS) : groups;
  byId('listed').textContent = listed === groups ? '' : `These are the worst ${shown(MOST_ROWS)}; groups.csv has all.`;
  const operators = (group) => {
    const names = opNames([group]);
    const text = shortNames(names) + (isLong(names) ? ` (${names.length})` : '');
    return {value: text, text, printed: names.join(', '), expand: (box) => listOperators(box, group)};
  };
  const lines = tabulate(byId('groups'), {
    'Group': 'group', 'Operators': operators, 'Tile': 'tile', 'Tiles': 'tile_count', 'Footprint': 'resident_bytes',
    'Read': 'ddr_read_bytes', 'Written': 'ddr_write_bytes', 'DDR in all': 'ddr_total_bytes', 'Spills': 'spill_count',
    'Time': 'latency_ms', 'Energy': 'energy_uj',
    'Bound': (group) => words(group.bound),
    'Trap': (group) => group.trap === 'none' ? '' : words(group.trap),
  }, listed);
  return new Map(listed.map((group, i) => [group, lines[i]]));
}

function showGroups(run) {
  const lines = listGroups(run.groups);
  const views = groupViews(run.groups);
  const choice = byId('view');
  choice.replaceChildren(...views.map(({name}) => new Option(name)));
  choice.parentElement.hidden = views.length === 1;
  const follow = (groups) => {
    if (groups.length > 1) {
      choice.selectedIndex = views.findIndex(({rows}) => rows?.includes(groups[0]));
      choice.onchange();
      return;
    }
    const button = lines.get(groups[0])?.querySelector('.expander');
    if (button?.ariaExpanded === 'false') button.click();
    button?.focus({preventScroll: true});
    button?.scrollIntoView({block: 'center'});
  };
  choice.onchange = () => drawGroups(run, views[choice.selectedIndex], follow);
  choice.onchange();
}
