// The text and tables of report.html, and the choice of which run it shows.
'use strict';

const runs = data.runs.map(({tables, ...run}) => {
  for (const [name, grid] of Object.entries(tables)) run[name] = records(grid);
  const [summary] = run.summary;
  for (const group of run.groups) group.ops = [];
  for (const op of run.ops) run.groups[op.group].ops.push(op);
  return {...run, summary, subject: summary.fusion === 'mapping' ? 'mapping file' : `fusion ${summary.fusion}`};
});

function listCores({cores}) {
  byId('kinds').hidden = cores.length < 2;
  tabulate(byId('cores'), {
    'Kind': 'core_kind', 'Macros': 'macro_kind', 'Cores': 'core_count', 'Busy': shareOf('utilization'),
    'MACs': shareOf('mac_fraction'), 'Energy': 'energy_uj', 'Area': 'area_mm2',
  }, cores);
}

function rateOf(run) {
  const inFlight = run.inferences_in_flight > 1 && `with ${run.inferences_in_flight} batches in flight`;
  return [`${digits(run.inferences_per_s)} inferences/s`, run.replicas > 1 && `on ${run.replicas} replicas`,
          run.inferences > 1 && 'in a stream', inFlight].filter(Boolean).join(' ');
}

function runCards(run) {
  const figure = (column) => amount(column, run[column], digits);
  return [
    ['Latency', figure('latency_ms'),
     `${rateOf(run)}: ${run.meets_fps ? 'meets' : 'MISSES'} ${run.fps} fps${run.meets_deadline ? '' : '; MISSES its deadline'}`,
     !run.meets_fps || !run.meets_deadline],
    ['Throughput', digits(run.tops) + ' TOPS', `arrays at ${percent(run.array_utilization)} of peak`],
    ['DDR traffic', figure('ddr_total_bytes'), `the floor is ${figure('ddr_floor_bytes')}`],
    [`Bandwidth at ${run.fps} fps`, figure('required_total_gb_per_s'), `the DDR's peak is ${digits(data.chip.ddrPeak / 1e9)} GB/s`],
    ['Energy', figure('energy_uj'), `80% band ${figure('energy_low_uj')} to ${figure('energy_high_uj')}`],
    [`Power ${busyState(run)}`, figure('power_w'), `${run.meets_fps ? `${figure('power_at_fps_w')} at ${run.fps} fps, ` : ''}${figure('idle_power_w')} idle`],
    ['System efficiency', figure('system_tops_per_w'), `chip ${digits(run.chip_tops_per_w)}, macros ${digits(run.macro_tops_per_w)}`],
    areaCard(run, figure('tops_per_mm2')),
    otherMastersCard(run),
    run.transformed_convs > 0 && ['By Winograd or FFT', counted(run.transformed_convs, 'conv'),
                                  `TOPS count the direct MACs, of which ${percent(run.executed_macs / run.macs)} were executed`],
  ];
}

function showHeadline({summary, groups, verdict, warnings}) {
  fillCards(byId('figures'), runCards(summary));
  fillLines(byId('verdict'), [words(verdict), ...warnings.map((text) => `Warning: ${text}.`)]);
  byId('worst').replaceChildren();
  for (const group of byExcess(groups).filter(({trap}) => trap !== 'none').slice(0, 3)) {
    const item = addElement(byId('worst'), 'li');
    addElement(item, 'b', `Group ${barOf([group]).name}. `);
    addElement(item, 'span', group.diagnosis);
  }
}

function show(run) {
  for (const part of [showHeadline, showGroups, drawEnergy, drawPower, drawRoofline, drawTimelines, listCores]) part(run);
  byId('choice').querySelectorAll('button').forEach((button, i) => { button.ariaPressed = runs[i] === run; });
  byId('origin').textContent = originOf(run.summary);
}

/** Charts grow and shrink with the number of groups, but the one that the reader looks at stays. */
function showInPlace(run) {
  const top = (element) => element.getBoundingClientRect().top;
  const isInSight = (element) => element.getBoundingClientRect().bottom > innerHeight / 3;
  const watched = [...document.querySelectorAll('figure, #details, .scroll')].find(isInSight) ?? byId('origin');
  const before = top(watched);
  show(run);
  scrollBy(0, top(watched) - before);
}

function change(ratio) {
  return ratio === 1 ? 'as much' : `${percent(Math.abs(ratio - 1))} ${ratio > 1 ? 'more' : 'less'}`;
}

function addVerdict(claim, reason, isBad) {
  const line = addElement(byId('verdicts'), 'p');
  addElement(line, 'b', claim, isBad ? 'bad' : '');
  addElement(line, 'span', reason);
}

function showComparison() {
  const verdicts = records(data.verdicts);
  const against = (fusion, baseline) => verdicts.find((row) => row.fusion === fusion && row.baseline === baseline);
  const rows = runs.map((run) => run.summary);
  const [{fps}] = rows;
  for (const {fusion} of rows.slice(3)) {
    const row = against(fusion, 'none');
    addVerdict(`${fusion} moves ${change(row.ddr_total_ratio)} ${row.verdict === 'same' ? 'as' : 'than'} no fusion: `,
               `it reads ${change(row.ddr_read_ratio)} and writes ${change(row.ddr_write_ratio)}.`);
  }
  if (new Set(rows.map((row) => row.transformed_convs)).size > 1) {
    addVerdict('Not only the fusion differs: ', 'some modes run more convs by Winograd or FFT, which changes their weights and MACs.');
  }
  const slow = rows.filter((row) => !row.meets_fps).map((row) => `${row.fusion} reaches ${digits(row.inferences_per_s)}`);
  if (slow.length > 0) addVerdict(`Too slow for ${fps} fps: `, slow.join(', ') + '.', true);
  const late = rows.filter((row) => !row.meets_deadline).map((row) => row.fusion);
  if (late.length > 0) addVerdict('Past the deadline: ', late.join(', ') + '.', true);
  tabulate(byId('modes'), {
    'Fusion': 'fusion', 'Groups': 'group_count',
    ...rows.some((row) => row.transformed_convs > 0) && {'Convs by Winograd or FFT': 'transformed_convs'},
    'Read': 'ddr_read_bytes', 'Written': 'ddr_write_bytes',
    [`DDR at ${fps} fps`]: 'required_total_gb_per_s', 'Latency': 'latency_ms',
    [`${fps} fps`]: (row) => ({value: String(row.meets_fps), text: row.meets_fps ? 'meets' : 'MISSES', isBad: !row.meets_fps}),
    'Energy': 'energy_uj', 'Power': 'power_w', 'System TOPS/W': (row) => round(row.system_tops_per_w),
    'Bytes against none': (row) => against(row.fusion, 'none').verdict,
    'Bytes against pattern': (row) => against(row.fusion, 'pattern').verdict,
  }, rows);
  for (const run of runs) {
    const button = addElement(byId('choice'), 'button', run.summary.fusion);
    if (!run.summary.meets_fps) addElement(button, 'small', ` misses ${fps} fps`);
    button.onclick = () => showInPlace(run);
  }
  byId('comparison').hidden = byId('choice').hidden = false;
}

/** The user's own mapping, or else the mode with the most to explain; of equals, the last. */
function firstShown() {
  const excess = (run) => sum(run.groups.map((group) => group.excess_bytes));
  return runs.find((run) => run.summary.fusion === 'mapping') ?? runs.reduce((a, b) => excess(b) >= excess(a) ? b : a);
}

const setup = runs[0].summary;
setTitle(`${setup.workload} on ${setup.arch}`, ...detailsOf(setup));
byId('setup').textContent = [
  ...setupOf(setup), `${amount('sram_bytes', data.chip.sram)} of SRAM`, runs.length === 1 && `${runs[0].subject}, tiling ${setup.tiling}`,
].filter(Boolean).join(' · ');
byId('basis').textContent = data.chip.basis;
if (runs.length > 1) showComparison(); else byId('by-mode').before(byId('details'));
if (runs[0].layers) showAccuracy(runs[0]);
drawModes(runs.map((run) => run.summary));
drawArea('area', runs[0].area);
show(firstShown());
