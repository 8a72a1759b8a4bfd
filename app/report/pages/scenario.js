'use strict';

const [summary] = records(data.summary);
const tasks = records(data.tasks);
const frames = records(data.frames);
const turns = records(data.timeline);
const names = tasks.map((task) => task.task);
const deadlineOf = (frame) => frame.arrival_ms + tasks[names.indexOf(frame.task)].deadline_ms;
const time = (ms) => inUnit(timeUnit, ms);

/** More would be too thin to see, and slow to draw. */
const MOST_BARS = 200;
const MOST_FRAMES_LISTED = 1000;

/** A dropped frame waits until its deadline. */
const waits = frames.map((frame) => ({
  ...frame, work: 'wait', start_ms: frame.arrival_ms, end_ms: frame.end_ms ?? deadlineOf(frame),
}));
const outcomes = new Map(frames.map((frame) => [`${frame.frame} ${frame.task}`, frame.outcome]));
const isLate = (turn) => outcomes.get(`${turn.frame} ${turn.task}`) !== 'met';

/** Stretches of the timeline that each hold few enough bars. */
function stretches() {
  const count = Math.ceil(Math.max(turns.length, frames.length) / MOST_BARS);
  const length = summary.duration_ms / count;
  const all = Array.from({length: count}, (_, i) => [i * length, (i + 1) * length]);
  // Where the chip is mostly idle, its first spell of work is worth a closer look.
  const spell = [...waits].sort((a, b) => a.start_ms - b.start_ms)
      .reduce((end, wait) => wait.start_ms <= end ? Math.max(end, wait.end_ms) : end, 0);
  return spell > 0 && spell < length / 2 ? [...all, [0, 1.05 * spell]] : all;
}

function drawTimeline([from, to]) {
  const unit = timeUnit(to);
  const within = (bar) => bar.end_ms >= from && bar.start_ms <= to;
  const bars = (label, backgroundColor, list, barThickness) => ({
    label, backgroundColor, barThickness, grouped: false, minBarLength: 2,
    data: list.filter(within).map((bar) => ({x: [bar.start_ms / unit.size, bar.end_ms / unit.size], y: bar.task, bar})),
  });
  const runs = turns.filter((turn) => turn.work === 'run');
  const deadlines = frames.map((frame) => ({...frame, start_ms: deadlineOf(frame), end_ms: deadlineOf(frame)}));
  const datasets = [
    bars('deadline', INK, deadlines, 38),
    bars('switch', ORANGE, turns.filter((turn) => turn.work !== 'run'), 26),
    bars('runs', BLUE, runs.filter((turn) => !isLate(turn)), 26),
    bars('runs, and ends late', RED, runs.filter(isLate), 26),
    bars('dropped', PINK, waits.filter((wait) => wait.outcome === 'dropped'), 8),
    bars('waits', GREY, waits.filter((wait) => wait.outcome !== 'dropped'), 8),
  ].filter((set) => set.data.length > 0);
  const callbacks = {
    title: ([{raw: {bar}}]) => `${bar.task}, frame ${bar.frame}`,
    label({dataset, raw: {bar}}) {
      if (!bar.work) return `deadline at ${time(bar.start_ms)}`;
      const what = bar.work === 'wait' ? `from its arrival (${bar.outcome})` : dataset.label === 'switch' ? bar.work : dataset.label;
      return `${what}: ${time(bar.end_ms - bar.start_ms)}, from ${time(bar.start_ms)}`;
    },
  };
  byId('timeline').parentElement.style.height = `${110 + 48 * tasks.length}px`;
  drawChart('timeline', {type: 'bar', data: {labels: names, datasets}, options: {
    indexAxis: 'y',
    scales: {
      x: axis(`Time (${unit.name})`, {min: from / unit.size, max: (to + (to - from) / 100) / unit.size, ticks: {maxRotation: 0, includeBounds: false}}),
      y: namesAxis({stacked: false}),
    },
    plugins: {tooltip: {callbacks}},
  }}, () => gridOf(turns.filter(within), ['task', 'frame', 'work', 'start_ms', 'end_ms']));
}

function offerStretches() {
  const choices = stretches();
  const select = byId('stretch');
  for (const [from, to] of choices) addElement(select, 'option', `${from ? time(from) : 0} to ${time(to)}`);
  select.onchange = () => drawTimeline(choices[select.selectedIndex]);
  select.closest('.controls').style.display = choices.length > 1 ? '' : 'none';
  select.onchange();
}

function drawLatencies() {
  const share = (figure) => tasks.map((task) => 100 * figure(task) / task.deadline_ms);
  const alone = (task) => Math.min(task.alone_latency_ms, task.worst_latency_ms);
  drawBars('latency', {
    names,
    parts: [
      {label: 'alone', fill: BLUE, values: share(alone)},
      {label: 'added by other tasks, at worst', fill: ORANGE, values: share((task) => task.worst_latency_ms - alone(task))},
    ],
    quantity: 'Share of the deadline', unitOf: fixedUnit('%'), lines: [{x: 100, name: 'deadline'}],
    grid: () => gridOf(tasks, ['task', 'alone_latency_ms', 'latency_ms', 'worst_latency_ms', 'deadline_ms']),
  });
}

function showTotals() {
  const watts = (column) => inUnit(powerUnit, summary[column]);
  const likely = (energy) => inUnit(powerUnit, summary[energy] / summary.duration_ms / 1e3);
  const others = summary.other_traffic_gb_per_s;
  fillCards(byId('figures'), [
    ['Deadlines', data.verdict, `the chip has work for ${percent(summary.busy_fraction)} of the time`, !summary.meets_deadlines],
    ['DDR', `${digits(summary.ddr_total_gb_per_s)} GB/s`, `${digits(summary.ddr_busy_gb_per_s)} GB/s while it has work`],
    others > 0 && ['Other masters', `${digits(others)} GB/s`, `${watts('other_traffic_power_w')} more`, !summary.other_traffic_meets_rate],
    ['Power', watts('power_w'), `likely ${likely('energy_low_uj')} to ${likely('energy_high_uj')}; die ${watts('die_power_w')}, DDR ${watts('ddr_power_w')}`],
    ['Switches', inUnit(trafficUnit, summary.switch_bytes), summary.switch_bytes > 0 ? `saved and restored, in ${time(summary.switch_time_ms)}` : 'bytes saved or restored'],
    ['Area', `${digits(summary.area_mm2)} mm²`, summary.buildable ? '' : 'it cannot be built', !summary.buildable],
  ]);
  fillLines(byId('warnings'), summary.warnings.split(' | '));
}

function showTables() {
  tabulate(byId('tasks'), {
    'Task': (task) => task.task, 'Network': (task) => task.workload, 'fps': (task) => task.fps, 'Priority': (task) => task.priority,
    'Cores': (task) => ({value: task.cores, text: task.cores + (task.takes_turns ? ', in turns' : '')}),
    'Alone': 'alone_latency_ms', 'Mean': 'latency_ms', 'Worst': 'worst_latency_ms', 'Deadline': 'deadline_ms',
    'Missed': ({missed_deadlines: missed, frames: all}) => ({value: missed, text: `${missed} of ${all}`, isBad: missed > 0}),
    'Energy': 'energy_uj', 'DDR': 'ddr_total_bytes', 'Of that, switches': 'switch_bytes',
  }, tasks);
  const missedFirst = [...frames].sort((a, b) => (a.outcome === 'met') - (b.outcome === 'met'));
  const listed = frames.length > MOST_FRAMES_LISTED ? missedFirst.slice(0, MOST_FRAMES_LISTED) : frames;
  if (listed !== frames) byId('frames-note').textContent = `${shown(listed.length)} of ${shown(frames.length)}, the missed ones first. frames.csv has all.`;
  tabulate(byId('frames'), {
    'Task': (frame) => frame.task, 'Frame': (frame) => frame.frame, 'Arrival': 'arrival_ms', 'Start': 'start_ms', 'End': 'end_ms',
    'Latency': 'latency_ms', 'Preemptions': (frame) => frame.preemptions,
    'Outcome': ({outcome}) => ({value: outcome, text: outcome, isBad: outcome !== 'met'}),
  }, listed);
}

setTitle(data.title);
showTotals();
offerStretches();
drawLatencies();
showTables();
byId('caveats').textContent = data.caveats;
