// Charts: their colours, axes and tooltips.
'use strict';

// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE = ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#7f7f7f'];
const [BLUE, ORANGE, GREEN, PINK, SKY, RED, GREY] = PALETTE;
const INK = '#1c2430';
const FONT = 'system-ui, sans-serif';

/** From dark blue at 0 to yellow at 1, in order of lightness. */
function shade(position) {
  return `hsl(${255 - 205 * position}, 70%, ${28 + 24 * position}%)`;
}

/** An element of the page, since a canvas would cut a long tooltip off at its edge. */
function showTooltip({chart, tooltip}) {
  const box = byId('tooltip') ?? Object.assign(addElement(document.body, 'div'), {id: 'tooltip', role: 'tooltip'});
  box.hidden = tooltip.opacity === 0 || !tooltip.body?.length;
  if (box.hidden) return;
  box.replaceChildren();
  for (const line of tooltip.title) addElement(box, 'b', line);
  for (const line of [...tooltip.body.flatMap((item) => item.lines), ...tooltip.footer]) addElement(box, 'div', line);
  const GAP = 12;
  const canvas = chart.canvas.getBoundingClientRect();
  const beside = (point, size, room) => Math.max(point + GAP + size <= room ? point + GAP : Math.min(point - GAP, room) - size, 0);
  box.style.left = `${beside(canvas.left + tooltip.caretX, box.offsetWidth, document.documentElement.clientWidth)}px`;
  box.style.top = `${beside(canvas.top + tooltip.caretY, box.offsetHeight, document.documentElement.clientHeight)}px`;
}
addEventListener('scroll', () => byId('tooltip')?.remove());

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: '#39424f'});
Object.assign(Chart.defaults.font, {family: FONT, size: 13});
Object.assign(Chart.defaults.plugins.legend.labels, {boxWidth: 14, boxHeight: 14});
Object.assign(Chart.defaults.plugins.tooltip, {enabled: false, external: showTooltip});

/** Draws `options.plugins.limits.lines`: each has a `name`, a value of `x` or of `y`, and may be `dashed`. */
Chart.register({
  id: 'limits',
  afterDatasetsDraw({ctx, chartArea: {left, right, top, bottom}, scales}, _, {lines = []}) {
    for (const {x, y, name, dashed} of lines) {
      const isUpright = x !== undefined;
      const at = isUpright ? scales.x.getPixelForValue(x) : scales.y.getPixelForValue(y);
      ctx.save();
      ctx.strokeStyle = INK;
      ctx.setLineDash(dashed ? [5, 4] : []);
      ctx.beginPath();
      ctx.moveTo(...isUpright ? [at, top] : [left, at]);
      ctx.lineTo(...isUpright ? [at, bottom] : [right, at]);
      ctx.stroke();
      // A dashed line's name lies on its low side, and a solid one's on its high side.
      ctx.translate(...isUpright ? [at, top] : [right, at]);
      if (isUpright) ctx.rotate(Math.PI / 2);
      Object.assign(ctx, {font: `12px ${FONT}`, textAlign: 'left', textBaseline: 'top', fillStyle: '#fffd'});
      const {width} = ctx.measureText(name);
      const corner = [isUpright ? 4 : -4 - width, dashed ? 2 : -15];
      ctx.fillRect(...corner, width, 13);
      ctx.fillStyle = INK;
      ctx.fillText(name, ...corner);
      ctx.restore();
    }
  },
});

/**
 * Draws or redraws the canvas `id`, which is alone in a <div class="chart"> of a <figure> with a heading.
 * `config` is that of Chart.js. `grid` gives the chart's data for the CSV file, and `subject` says
 * what a saved picture shows, where the page's title and the heading do not say all.
 */
function drawChart(id, config, grid, subject = '') {
  Chart.getChart(id)?.destroy();
  const chart = new Chart(id, config);
  offerToSave(chart, grid, subject);
  return chart;
}

const axis = (text, more = {}) => ({title: {display: true, text}, ...more});

/** Round values between `min` and `max`: several choices, the densest first. */
function roundValues(min, max, base) {
  const exponent = (value) => Math.floor(Math.log(value) / Math.log(base));
  const powers = Array.from({length: exponent(max) - exponent(min) + 2}, (_, i) => exponent(min) + i);
  const ladder = (steps, stride = 1) => powers.filter((power) => power % stride === 0)
      .flatMap((power) => steps.map((step) => step * base ** power));
  const even = (step) => Array.from({length: Math.ceil((max - min) / step) + 1}, (_, i) => (Math.ceil(min / step) + i) * step);
  const steps = base === 2 ? [1 / 8, 1 / 4, 1 / 2, 1] : [0.1, 0.2, 0.5, 1];
  return [
    ...max / min < 8 ? steps.map((step) => even(step * base ** exponent(max - min))) : [],
    ...base === 2 ? [] : [ladder([1, 2, 5]), ladder([1, 3])],
    ...[1, 2, 3, 5, 10, 20].map((stride) => ladder([1], stride)),
  ].map((values) => values.filter((value) => value >= min && value <= max));
}

/** A logarithmic axis whose labels keep apart at any size. `favourites` are its ticks if they fit. */
function logAxis(text, min, max, {format = digits, base = 10, favourites = []} = {}) {
  const afterBuildTicks = (scale) => {
    const length = scale.isHorizontal() ? scale.width : scale.height;
    scale.ctx.font = `${Chart.defaults.font.size}px ${FONT}`;
    const room = (value) => 12 + (scale.isHorizontal() ? scale.ctx.measureText(format(value)).width : Chart.defaults.font.size);
    // The other axis and the legend may yet take some of the length.
    const distance = (a, b) => 0.8 * length * Math.log(b / a) / Math.log(max / min);
    const fit = (values) => values.length > 0 &&
        values.slice(1).every((value, i) => distance(values[i], value) >= (room(values[i]) + room(value)) / 2);
    scale.ticks = ([favourites, ...roundValues(min, max, base)].find(fit) ?? [min, max]).map((value) => ({value}));
  };
  const ticks = {callback: (value) => format(value), autoSkip: false, maxRotation: 0};
  return axis(text, {type: 'logarithmic', min, max, afterBuildTicks, ticks});
}

/** The axis of horizontal bars, on which every bar has its name. */
function namesAxis(more = {}) {
  function callback(index) {
    const name = this.getLabelForValue(index);
    this.ctx.font = `12px ${FONT}`;
    let length = Math.min(name.length, 60);
    while (length > 3 && this.ctx.measureText(clipped(name, length)).width > 0.4 * this.chart.width) --length;
    return clipped(name, length);
  }
  return {stacked: true, grid: {display: false}, ticks: {autoSkip: false, font: {size: 12}, callback}, ...more};
}

/**
 * Horizontal bars, one for each of `names`. Each of `parts` has a `label`, a `fill`, and `values`
 * that stack. `unitOf` is a function such as timeUnit. With `unsigned`, negative values only point
 * to the left. `titleOf` and `footerOf` give a bar's tooltip more to say. The rest of `options` goes to Chart.js.
 */
function drawBars(id, {names, parts, quantity, unitOf, grid, subject, lines = [], titleOf, footerOf, unsigned, ...options}) {
  const lengths = names.map((_, i) => sum(parts.map((part) => Math.abs(part.values[i]))));
  const limit = most(lines.map((line) => line.x));
  const unit = unitOf(Math.max(most(lengths), limit));
  const datasets = parts.filter((part) => part.values.some(Boolean)).map((part) => ({
    ...part, backgroundColor: part.fill, fill: false, maxBarThickness: 26, data: part.values.map((value) => value / unit.size),
  }));
  const x = axis(unit.name ? `${quantity} (${unit.name})` : quantity, {stacked: true, suggestedMax: 1.08 * limit / unit.size});
  x.ticks = {maxRotation: 0, callback: (value) => fourDigits(unsigned ? Math.abs(value) : value)};
  const legend = {
    display: parts.length > 1,
    labels: {filter: ({text, datasetIndex}) => datasets.findIndex((set) => set.label === text) === datasetIndex},
    onClick(_, {text, hidden}, {chart}) {
      datasets.forEach((set, i) => set.label === text && chart.setDatasetVisibility(i, Boolean(hidden)));
      chart.update();
    },
  };
  const inUnits = (value) => inUnit(unitOf, unsigned ? Math.abs(value) : value);
  const tooltip = {filter: ({raw}) => raw !== 0, callbacks: {
    title: ([item]) => item ? titleOf?.(item.dataIndex) ?? names[item.dataIndex] : '',
    label: ({dataset, dataIndex}) => `${dataset.detail ?? dataset.label}: ${inUnits(dataset.values[dataIndex])}`,
    footer: (items) => items.length === 0 ? [] : [
      ...items.length > 1 ? [`in all: ${inUnits(lengths[items[0].dataIndex])}`] : [], ...footerOf?.(items[0].dataIndex) ?? []],
  }};
  const limits = {lines: lines.map((line) => ({...line, x: line.x / unit.size}))};
  const legendHeight = parts.length > 1 ? 30 + 10 * new Set(datasets.map((set) => set.label)).size : 0;
  byId(id).parentElement.style.height = `${70 + legendHeight + names.length * (names.length > 20 ? 16 : 24)}px`;
  return drawChart(id, {type: 'bar', data: {labels: names, datasets}, options: {
    indexAxis: 'y', interaction: {mode: 'index', axis: 'y', intersect: false},
    scales: {x, y: namesAxis()}, plugins: {legend, tooltip, limits}, ...options,
  }}, grid, subject);
}
