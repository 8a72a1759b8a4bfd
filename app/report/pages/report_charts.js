// The charts of report.html that show a whole run.
'use strict';

const MOST_WINDOWS = 250;

function drawModes(summaries) {
  const bars = summaries.map((row) => ({name: row.fusion, rows: [row]}));
  const grid = (columns) => () => gridOf(summaries, ['fusion', ...columns]);
  const [{fps, batch, replicas, inferences}] = summaries;
  const frame = 1e3 * batch * replicas / fps;
  // A far longer frame would squeeze the bars, and a stream's rate does not follow from its latency.
  const lines = inferences === 1 && frame < 2 * most(summaries.map((row) => row.latency_ms)) ? [{x: frame, name: `${fps} fps`}] : [];
  byId('frame').textContent = lines.length > 0 ? `The line is the ${inUnit(timeUnit, frame)} that ${fps} fps allow.` : '';
  drawTime('mode-time', bars, 'latency_ms', {lines, grid: grid(['latency_ms', ...ACTIVITY_COLUMNS])});
  drawTraffic('mode-traffic', bars, {grid: grid(['ddr_total_bytes', ...CAUSE_COLUMNS])});
}

function drawTimelines({summary, samples, subject}) {
  const time = timeUnit(summary.latency_ms);
  const parts = bins(samples, MOST_WINDOWS);
  const windowMs = (parts[0]?.length ?? 1) * summary.ddr_window_us / 1e3;
  const isStream = summary.objective === 'throughput';
  const windows = parts.map((part, i) => {
    const [start_ms, end_ms] = [i * windowMs, Math.min((i + 1) * windowMs, summary.latency_ms)];
    // The last window ends with a run, but a stream goes on and fills it.
    const length = isStream ? part.length * summary.ddr_window_us / 1e3 : end_ms - start_ms;
    const rate = (way) => sum(part.map((sample) => sample[way])) / length / 1e6;
    return {start_ms, end_ms, read_gb_per_s: rate('read'), write_gb_per_s: rate('written'),
            sram_peak_bytes: most(part.map((sample) => sample.sram))};
  });
  const draw = (id, series, y, scale, lines) => {
    const datasets = series.map(([label, column, backgroundColor], i) => {
      const points = windows.map((row) => ({x: row.start_ms / time.size, y: row[column] / scale, row}));
      points.push({...points.at(-1), x: summary.latency_ms / time.size});
      return {label, column, data: points, fill: i === 0 ? 'origin' : '-1', backgroundColor, borderWidth: 0, pointRadius: 0, stepped: true};
    });
    const x = axis(`Time (${time.name})`, {type: 'linear', max: summary.latency_ms / time.size, ticks: {includeBounds: false, maxRotation: 0}});
    const callbacks = {
      title: ([{raw: {row}}]) => `${amount('start_ms', row.start_ms)} to ${amount('end_ms', row.end_ms)}`,
      label: ({dataset: {label, column}, raw: {row}}) => `${label}: ${amount(column, row[column], digits)}`,
    };
    const options = {scales: {x, y}, interaction: {mode: 'index', intersect: false}, plugins: {limits: {lines}, tooltip: {callbacks}}};
    const grid = () => gridOf(windows, ['start_ms', 'end_ms', ...series.map(([, column]) => column)]);
    drawChart(id, {type: 'line', data: {datasets}, options}, grid, subject);
  };
  const [peak, left] = [data.chip.ddrPeak / 1e9, data.chip.ddrLeft / 1e9];
  const limits = [{y: peak, name: 'peak'}, ...left < peak ? [{y: left, name: 'left by others', dashed: true}] : []];
  byId('window').textContent = `The chip's useful bytes${isStream ? ' in a stretch of the stream' : ''}, ` +
      `averaged over windows of ${inUnit(timeUnit, windowMs)}.`;
  draw('bandwidth', [['read', 'read_gb_per_s', BLUE], ['written', 'write_gb_per_s', ORANGE]],
       axis('Bandwidth (GB/s)', {stacked: true, min: 0, suggestedMax: 1.08 * peak}), 1, limits);
  const unit = capacityUnit(data.chip.sram);
  const capacity = data.chip.sram / unit.size;
  draw('occupancy', [['in use', 'sram_peak_bytes', SKY]], axis(`SRAM (${unit.name})`, {min: 0, suggestedMax: 1.08 * capacity}),
       unit.size, [{y: capacity, name: 'capacity'}, {y: 0.8 * capacity, name: '80%', dashed: true}]);
}

/** A logarithmic axis over whole decades, which holds all the values. */
function decades(text, values) {
  const powers = values.map(Math.log10);
  const low = Math.floor(powers.reduce((a, b) => Math.min(a, b)) - 0.05);
  const high = Math.ceil(powers.reduce((a, b) => Math.max(a, b)) + 0.05);
  return logAxis(text, 10 ** low, 10 ** high);
}

function drawRoofline({summary, groups, subject}) {
  const {ridge, ddrPeak, ddrLeft} = data.chip;
  const roof = (intensity) => ({x: intensity, y: Math.min(intensity, ridge) * ddrLeft / 1e12});
  const points = (rows) => rows.filter((row) => row.tops > 0 && row.ddr_total_bytes > 0)
      .map((row) => ({x: 2 * row.macs / row.ddr_total_bytes, y: row.tops, row}));
  const drawn = points([summary, ...groups]);
  const all = [...drawn, ridge > 0 ? roof(ridge) : {x: 1, y: 1}];
  const x = decades('Operations for each DDR byte', all.map((point) => point.x));
  const y = decades('Throughput (TOPS)', all.map((point) => point.y));
  const marks = (label, colour, pointStyle, pointRadius, rows) =>
    ({label, data: points(rows), backgroundColor: colour + 'c0', borderColor: colour, pointStyle, pointRadius});
  const datasets = [
    marks('whole run', INK, 'rectRot', 8, [summary]),
    marks('group in a trap', RED, 'triangle', 6, groups.filter((group) => group.trap !== 'none')),
    marks('group', BLUE, 'circle', 4, groups.filter((group) => group.trap === 'none')),
    {label: 'roof', data: [x.min, ridge, x.max].map(roof), showLine: true, borderColor: SKY, pointRadius: 0,
     pointHitRadius: 0, pointStyle: 'line'},
  ].filter((set) => set.data.length > 0);
  const tooltip = {filter: ({raw}, i) => i === 0 && raw.row, callbacks: {
    title: ([item]) => item?.raw.row.ops ? barTitle([item.raw.row]) : 'The whole run',
    label: ({raw}) => `${digits(raw.x)} operations a byte, ${digits(raw.y)} TOPS`,
  }};
  byId('roof').textContent = `Left of ${digits(ridge)} operations a byte, the DDR sets the limit` +
      (ddrLeft < ddrPeak ? `, with the ${digits(ddrLeft / 1e9)} GB/s that other masters leave. ` : '. ') +
      'Prefetched weights, narrower operands, transforms and skipped zeros can lift a group over the roof. ' +
      'Groups without MACs or traffic are left out.';
  const options = {scales: {x, y}, interaction: {mode: 'nearest'}, plugins: {legend: {labels: {usePointStyle: true}}, tooltip}};
  const grid = () => [['group', 'op_names', 'operations_per_byte', 'tops'],
                      ...drawn.map(({x, y, row}) => [row.group ?? 'all', row.op_names, x, y])];
  drawChart('roofline', {type: 'scatter', data: {datasets}, options}, grid, subject);
}

function drawEnergy({energy, subject}) {
  const rows = energy.filter((row) => row.energy_uj > 0).sort((a, b) => b.energy_uj - a.energy_uj);
  const parts = [['macro', 'macros', BLUE], ['chip', 'rest of the chip', SKY], ['system', 'DDR', ORANGE]].map(
      ([boundary, label, fill]) => ({label, fill, values: rows.map((row) => row.boundary === boundary ? row.energy_uj : 0)}));
  drawBars('energy', {
    names: rows.map((row) => words(row.component)), parts, quantity: 'Energy for one batch', unitOf: energyUnit, subject,
    footerOf: (i) => [`${percent(rows[i].energy_fraction)} of the energy`],
    grid: () => gridOf(rows, ['component', 'boundary', 'energy_uj', 'energy_fraction']),
  });
}

/** What `power_w` is the power of. */
const busyState = (run) => run.inferences_in_flight > 1 && run.objective !== 'throughput' ? 'for a lone batch' : 'flat out';

function drawPower({summary: run, subject}) {
  const die = run.power_w * run.chip_energy_uj / (run.energy_uj || 1);
  const rows = [
    {state: busyState(run), power_w: run.power_w, die_power_w: die, ddr_power_w: run.power_w - die},
    {state: run.meets_fps ? `at ${run.fps} fps` : `short of ${run.fps} fps`, power_w: run.power_at_fps_w,
     die_power_w: run.die_power_at_fps_w, ddr_power_w: run.ddr_power_at_fps_w},
    {state: 'idle', power_w: run.idle_power_w, both: run.idle_power_w},
  ];
  const parts = [['die', 'die_power_w', BLUE], ['DDR', 'ddr_power_w', ORANGE], ['die and DDR', 'both', GREY]]
      .map(([label, column, fill]) => ({label, fill, values: rows.map((row) => row[column] ?? 0)}));
  drawBars('power', {
    names: rows.map((row) => row.state), parts, quantity: 'Mean power', unitOf: powerUnit, subject,
    grid: () => gridOf(rows, ['state', 'power_w', 'die_power_w', 'ddr_power_w']),
  });
}
