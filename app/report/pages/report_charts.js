// The charts of report.html.
'use strict';

const MOST_BARS = 200;
const MOST_WINDOWS = 250;
const [BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY] = PALETTE;
const INK = '#1c2430';

/** Runs of neighbours, so that there are at most `limit`. */
function bins(items, limit) {
  const size = Math.max(Math.ceil(items.length / limit), 1);
  return Array.from({length: Math.ceil(items.length / size)}, (_, i) => items.slice(i * size, (i + 1) * size));
}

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
const moved = (row, cause, way) => cause[way] ? row[`${way}_${cause[way]}_bytes`] : 0;

const FOOTPRINT_PARTS = {
  kept: GREY, input: GREEN, weight: BLUE, parameter: PINK, intermediate: ORANGE, partial_sum: RED, output: SKY,
};

/** Draws `options.plugins.limits.lines`, each a value of the y axis with a name. */
Chart.register({
  id: 'limits',
  afterDatasetsDraw({ctx, chartArea, scales}, _, {lines = []}) {
    for (const {value, name, dashed} of lines) {
      const y = scales.y.getPixelForValue(value);
      ctx.save();
      ctx.strokeStyle = ctx.fillStyle = INK;
      ctx.setLineDash(dashed ? [5, 4] : []);
      ctx.beginPath();
      ctx.moveTo(chartArea.left, y);
      ctx.lineTo(chartArea.right, y);
      ctx.stroke();
      ctx.font = '12px system-ui, sans-serif';
      ctx.textBaseline = dashed ? 'top' : 'bottom';
      ctx.fillText(name, chartArea.right + 5, y + (dashed ? -4 : 6));
      ctx.restore();
    }
  },
});

const axis = (text, more = {}) => ({title: {display: true, text}, ...more});

function draw(id, type, chartData, scales, {lines, tooltip, legend, ...more} = {}) {
  Chart.getChart(id)?.destroy();
  const plugins = {limits: {lines}, tooltip, legend: {labels: {boxWidth: 14, boxHeight: 14}, ...legend}};
  const layout = {padding: {right: lines ? 60 : 0}};
  new Chart(id, {type, data: chartData, options: {scales, layout, plugins, ...more}});
}

const used = (datasets) => datasets.filter((set) => set.data.some((value) => value !== 0));
const amountLabel = (unit) => ({dataset, raw}) => `${dataset.label}: ${digits(Math.abs(raw))} ${unit.name}`;

function drawModeTraffic(runs) {
  const bars = runs.flatMap(({summary}) => [[summary, 'read'], [summary, 'write']]);
  const unit = trafficUnit(most(bars.map(([row, way]) => row[`ddr_${way}_bytes`])));
  const datasets = used(CAUSES.map((cause) => ({
    label: cause.label,
    backgroundColor: cause.fill,
    data: bars.map(([row, way]) => moved(row, cause, way) / unit.size),
  })));
  const labels = bars.map(([row, way]) => `${row.fusion}: ${way === 'read' ? 'read' : 'written'}`);
  byId('modes-box').style.height = `${6.5 + 1.7 * bars.length}rem`;
  draw('mode-traffic', 'bar', {labels, datasets},
       {x: axis(`DDR traffic for one batch (${unit.name})`, {stacked: true}),
        y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false}}},
       {indexAxis: 'y', tooltip: {callbacks: {label: amountLabel(unit)}}});
}

function groupAxis(bars) {
  const named = bars.length <= 6;
  const label = (bar) => named ? shortNames(bar[0]).slice(0, 40) : String(bar[0].group);
  const ticks = {maxRotation: named ? 45 : 0, autoSkipPadding: 12};
  return {labels: bars.map(label), x: axis('Group, in the order of the run', {stacked: true, grid: {display: false}, ticks})};
}

function drawGroupTraffic({groups}) {
  const bars = bins(groups, MOST_BARS);
  const unit = trafficUnit(most(bars.map((bar) => sum(bar.map((group) => group.ddr_total_bytes)))));
  const datasets = used(CAUSES.flatMap((cause) => [['read', 1], ['write', -1]].map(([way, sign]) => ({
    label: cause.label,
    backgroundColor: cause.fill,
    maxBarThickness: 90,
    data: bars.map((bar) => sign * sum(bar.map((group) => moved(group, cause, way))) / unit.size),
  }))));
  const {labels, x} = groupAxis(bars);
  const isFirst = ({text, datasetIndex}) => datasets.findIndex((set) => set.label === text) === datasetIndex;
  const toggleBoth = (_, {text, hidden}, {chart}) => {
    datasets.forEach((set, i) => set.label === text && chart.setDatasetVisibility(i, Boolean(hidden)));
    chart.update();
  };
  const y = axis(`Written ← DDR traffic (${unit.name}) → Read`, {
    stacked: true,
    ticks: {callback: (value) => digits(Math.abs(value))},
    grid: {color: ({tick}) => tick?.value === 0 ? INK : '#0000001a'},
  });
  byId('summed').textContent = bars[0].length > 1 ? `Each bar adds up ${bars[0].length} groups.` : '';
  draw('group-traffic', 'bar', {labels, datasets}, {x, y}, {
    lines: [],  // their margin keeps these bars above those of the next chart
    legend: {labels: {boxWidth: 14, boxHeight: 14, filter: isFirst}, onClick: toggleBoth},
    tooltip: {callbacks: {title: ([item]) => barTitle(bars[item.dataIndex]), label: amountLabel(unit)}},
  });
}

function sramLines(unit, capacity = data.chip.sram) {
  const value = capacity / unit.size;
  return [{value, name: 'capacity'}, {value: 0.8 * value, name: '80%', dashed: true}];
}

function drawFootprints({summary, groups}) {
  const share = data.chip.sram / summary.replicas;
  const bars = bins(groups, MOST_BARS);
  const fullest = bars.map((bar) => bar.reduce((a, b) => b.resident_bytes > a.resident_bytes ? b : a));
  const unit = capacityUnit(data.chip.sram);
  const datasets = used(Object.entries(FOOTPRINT_PARTS).map(([part, colour]) => ({
    label: words(part),
    backgroundColor: colour,
    maxBarThickness: 90,
    data: fullest.map((group) => group[`resident_${part}_bytes`] / unit.size),
  })));
  const {labels, x} = groupAxis(bars);
  const y = axis(`Footprint (${unit.name})`, {stacked: true, suggestedMax: 1.05 * share / unit.size});
  byId('largest').textContent = bars[0].length > 1 ? `Each bar is the largest of ${bars[0].length} groups.` : '';
  draw('resident', 'bar', {labels, datasets}, {x, y}, {
    lines: sramLines(unit, share),
    tooltip: {callbacks: {title: ([item]) => barTitle([fullest[item.dataIndex]]), label: amountLabel(unit)}},
  });
}

function drawTimelines({summary, samples}) {
  const time = timeUnit(summary.latency_ms);
  const windows = bins(samples, MOST_WINDOWS);
  const windowMs = (windows[0]?.length ?? 1) * summary.ddr_window_us / 1e3;
  const area = (label, colour, value, fill = 'origin') => {
    const points = windows.map((part, i) => ({x: i * windowMs / time.size, y: value(part, i)}));
    points.push({x: summary.latency_ms / time.size, y: points.at(-1)?.y});
    return {label, data: points, fill, backgroundColor: colour, borderWidth: 0, pointRadius: 0, stepped: true};
  };
  // The last window ends with the run.
  const lengthMs = (i) => Math.min(windowMs, summary.latency_ms - i * windowMs);
  const rate = (way) => (part, i) => sum(part.map((sample) => sample[way])) / lengthMs(i) / 1e6;
  const x = () => axis(`Time (${time.name})`, {type: 'linear', max: summary.latency_ms / time.size,
                                               ticks: {includeBounds: false}});
  const interaction = {mode: 'index', intersect: false};
  const peak = data.chip.ddrPeak / 1e9;
  byId('window').textContent = `Useful bytes, averaged over windows of ${inUnit(timeUnit, windowMs)}.`;
  draw('bandwidth', 'line', {datasets: [area('read', BLUE, rate('read')), area('written', ORANGE, rate('written'), '-1')]},
       {x: x(), y: axis('Bandwidth (GB/s)', {stacked: true, min: 0, suggestedMax: 1.05 * peak})},
       {interaction, lines: [{value: peak, name: 'peak'}]});
  const unit = capacityUnit(data.chip.sram);
  const held = (part) => most(part.map((sample) => sample.sram)) / unit.size;
  draw('occupancy', 'line', {datasets: [area('in use', SKY, held)]},
       {x: x(), y: axis(`SRAM (${unit.name})`, {min: 0, suggestedMax: 1.05 * data.chip.sram / unit.size})},
       {interaction, lines: sramLines(unit)});
}

/** A logarithmic axis over whole decades, which holds all the values. */
function decades(text, values) {
  const powers = values.map(Math.log10);
  const low = Math.floor(powers.reduce((a, b) => Math.min(a, b)) - 0.05);
  const high = Math.ceil(powers.reduce((a, b) => Math.max(a, b)) + 0.05);
  const afterBuildTicks = (scale) => {
    const steps = high - low > 2 ? [1] : [1, 2, 5];
    const below = Array.from({length: high - low}, (_, i) => steps.map((step) => step * 10 ** (low + i)));
    scale.ticks = [...below.flat(), 10 ** high].map((value) => ({value}));
  };
  return axis(text, {type: 'logarithmic', min: 10 ** low, max: 10 ** high, afterBuildTicks, ticks: {callback: digits}});
}

function drawRoofline({summary, groups}) {
  const {ridge, ddrPeak} = data.chip;
  const roof = (intensity) => ({x: intensity, y: Math.min(intensity, ridge) * ddrPeak / 1e12});
  const points = (rows) => rows.filter((row) => row.tops > 0 && row.ddr_total_bytes > 0)
      .map((row) => ({x: 2 * row.macs / row.ddr_total_bytes, y: row.tops, row}));
  const all = [...points([summary, ...groups]), ...(ridge > 0 ? [roof(ridge)] : [{x: 1, y: 1}])];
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
  const label = ({raw}) =>
    `${raw.row?.op_names ? barTitle([raw.row]) + ': ' : ''}${digits(raw.x)} operations a byte, ${digits(raw.y)} TOPS`;
  byId('roof').textContent = `Left of ${digits(ridge)} operations a byte, the DDR sets the limit. ` +
      'Prefetched weights can lift a group over the roof. Groups without MACs or traffic are left out.';
  draw('roofline', 'scatter', {datasets}, {x, y}, {legend: {labels: {usePointStyle: true}}, tooltip: {callbacks: {label}}});
}

function drawEnergy({energy}) {
  const parts = energy.filter((part) => part.energy_uj > 0).sort((a, b) => b.energy_uj - a.energy_uj);
  const unit = energyUnit(most(parts.map((part) => part.energy_uj)));
  const boundaries = [['macro', 'macros', BLUE], ['chip', 'rest of the chip', SKY], ['system', 'DDR', ORANGE]];
  const datasets = boundaries.map(([boundary, label, colour]) => ({
    label,
    backgroundColor: colour,
    data: parts.map((part) => part.boundary === boundary ? part.energy_uj / unit.size : 0),
  }));
  draw('energy', 'bar', {labels: parts.map((part) => words(part.component)), datasets},
       {x: axis(`Energy for one batch (${unit.name})`, {stacked: true}),
        y: {stacked: true, grid: {display: false}, ticks: {autoSkip: false, font: {size: 12}}}},
       {indexAxis: 'y', tooltip: {callbacks: {label: amountLabel(unit)}}});
}
