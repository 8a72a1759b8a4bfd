// report.html of the command `generate`.
'use strict';

const [summary] = records(data.summary);
const phases = records(data.phases);
const steps = records(data.steps).map((step) => ({...step, context: step.past + step.tokens, time_per_token_ms: step.time_ms / step.tokens}));

function plot(id, quantity, column) {
  const unit = unitOfColumn(column)(most(steps.map((step) => step[column])));
  const datasets = phases.map(({phase}, i) => ({
    label: phase,
    data: steps.filter((step) => step.phase === phase).map((step) => ({x: step.context, y: step[column]})),
    borderColor: PALETTE[i],
    backgroundColor: PALETTE[i],
    showLine: true,
    pointRadius: 4,
  }));
  const scales = {
    x: axis('Context (tokens)', {beginAtZero: true, grace: '4%', ticks: {precision: 0, maxRotation: 0}}),
    y: axis(`${quantity} (${unit.name})`, {beginAtZero: true, grace: '4%', ticks: {callback: (value) => fourDigits(value / unit.size)}}),
  };
  const label = ({dataset, raw}) => `${dataset.label} at ${counted(raw.x, 'token')}: ${amount(column, raw.y, digits)}`;
  drawChart(id, {type: 'scatter', data: {datasets}, options: {scales, plugins: {tooltip: {callbacks: {label}}}}},
            () => gridOf(steps, ['phase', 'context', column]));
}

function showHeadline() {
  const figure = (column) => amount(column, summary[column], digits);
  setTitle(`${summary.workload} on ${summary.arch}`, ...detailsOf(summary));
  byId('setup').textContent = [...setupOf(summary), `fusion ${summary.fusion}`].filter(Boolean).join(' · ');
  fillCards(byId('figures'), [
    ['First token', figure('ttft_ms'), `for a prompt of ${shown(summary.prompt)}, at ${figure('prefill_tokens_per_s')} tokens/s`],
    ['Decoding', `${digits(summary.tokens_per_s)} tokens/s`, `for ${counted(summary.tokens, 'token')}${summary.batch > 1 ? `, of ${summary.batch} sequences together` : ''}`],
    ['Energy for a token', figure('energy_per_token_mj'), 'while decoding'],
    ['Power', figure('decode_power_w'), 'while decoding, with the DDR'],
    ['Time in all', figure('total_time_ms'), `with ${figure('ddr_total_bytes')} of DDR traffic`],
    ['Energy in all', figure('total_energy_mj'), `80% band ${figure('total_energy_low_mj')} to ${figure('total_energy_high_mj')}`],
    ['Cache', inUnit(trafficUnit, summary.kv_cache_bytes), 'after the last token'],
    areaCard(summary),
    otherMastersCard(summary),
  ]);
  fillLines(byId('caveats'), [...data.caveats.split('\n'), ...warningsOf(summary.warnings).map((text) => `Warning: ${text}.`)]);
  byId('origin').textContent = originOf(summary);
}

showHeadline();
plot('time', 'Time', 'time_per_token_ms');
plot('energy', 'Energy', 'energy_per_token_mj');
const bars = phases.map((row) => ({name: row.phase, rows: [row]}));
drawTime('phase-time', bars, 'time_ms', {grid: () => gridOf(phases, ['phase', 'time_ms', ...ACTIVITY_COLUMNS])});
drawTraffic('phase-traffic', bars, {grid: () => gridOf(phases, ['phase', 'ddr_total_bytes', ...CAUSE_COLUMNS])});
drawArea('area', records(data.area));
const costs = {
  'Tokens': 'tokens', 'Time': 'time_ms', 'Tokens/s': 'tokens_per_s', 'Energy': 'energy_mj', 'For a token': 'energy_per_token_mj',
  'DDR': 'ddr_total_bytes', 'Bound': (row) => words(row.bound),
};
tabulate(byId('phases'), {'Phase': 'phase', 'Steps': 'steps', ...costs, 'Power': 'power_w', 'MACs': 'executed_macs'}, phases);
tabulate(byId('steps'), {'Phase': 'phase', 'Past': 'past', ...costs}, steps);
