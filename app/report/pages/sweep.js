// The text and tables of sweep.html.
'use strict';

const MOST_LISTED = 1000;

/** Hardware keys and their values as a sentence. With kinds of core, each kind has its own keys. */
function chipInBrief(settings) {
  const kinds = Object.keys(settings).filter((key) => /^(core|cores\..*)\.count$/.test(key)).map((key) => {
    const core = key.slice(0, -'count'.length);
    const macro = (name) => settings[`${core === 'core.' ? '' : core}macro.${name}`];
    return `${settings[key]} cores, each with ${settings[core + 'macros']} ${macro('kind')} macros of ${macro('rows')} × ${macro('cols')}`;
  });
  return [...kinds, `${settings['sram.size']} of SRAM`, `${settings.clock} at ${settings['technology.node']} and ${settings['technology.vdd']}`,
          [settings['ddr.preset'], settings['ddr.channels']].filter(Boolean).join(' × ')].join('; ');
}

const isChipSetting = ([key]) => sweep.baseChips.some((chip) => key in chip);

/** What a scenario's own `set` changes in every point, unless the sweep changes it again. */
function scenarioSettings() {
  const taken = [...sweep.fixed.map(([key]) => key), ...sweep.varied.map(({name}) => name)];
  const [first = [], ...others] = columnIndex.has('scenario') ? points.map((row) => cell(row, 'overrides').split(';')) : [];
  return first.filter((change) => others.every((changes) => changes.includes(change)))
      .map((change) => change.split(/=(.*)/s, 2)).filter((pair) => isChipSetting(pair) && !taken.includes(pair[0]));
}
const fixed = [...sweep.fixed, ...scenarioSettings()];

function showCounts() {
  const combinations = sweep.varied.reduce((product, {count}) => product * count, 1);
  byId('counts').textContent = [
    `${counted(sweep.points, 'point')}: ${shown(sweep.feasible)} feasible, ${shown(sweep.failed)} failed.`,
    sweep.points < combinations && 'Not every combination of the varied values was run.',
    sweep.rows.length < sweep.points && `This page holds ${shown(sweep.rows.length)}, with the whole front.`,
  ].filter(Boolean).join(' ');
}

function showSetup() {
  // In a list, a comma between thousands would start another value.
  const listed = (column, value) => typeof value === 'number' ? amount(column, value).replaceAll(',', '') : value;
  const values = ({column, first, last, count}) => first.map((value) => listed(column, value)).join(', ') +
      (last === undefined ? '' : ` … ${listed(column, last)} (${shown(count)} values)`);
  const more = sweep.baseChipCount - sweep.baseChips.length;
  fillPairs(byId('setup'), [
    ['Base chip', [...sweep.baseChips.map((chip) => `${chip.name}: ${chipInBrief(chip)}`), ...more > 0 ? [`and ${shown(more)} more`] : []].join('\n')],
    ['Fixed', fixed.map(([key, value]) => `${key} = ${value}`).join(' · ') || 'nothing but the defaults'],
    ['Varied', sweep.varied.map((key) => `${key.name} = ${values(key)}`).join('\n') || 'nothing'],
  ]);
  const ran = sweep.points - sweep.failed;
  fillTable(byId('requirements'), ['Requirement', 'Points that meet it', 'Points that miss it'],
            sweep.requirements.map(({text}, i) => [text, ran - sweep.missCounts[i], sweep.missCounts[i]]));
}

/** `more` maps further headings to what a row shows under them. */
function list(id, rows, names, more = {}) {
  const columns = [...new Set(['point', ...varied, ...names])];
  const inFull = (name, value) => ({value, text: amount(name, value)});
  fillTable(byId(id), [...columns, ...Object.keys(more)],
            rows.map((row) => [...columns.map((name) => inFull(name, cell(row, name))), ...Object.values(more).map((of) => of(row))]));
}

/** In a section that stays hidden without such rows. */
function listSome(id, rows, count, ...columns) {
  const section = byId(id).closest('section');
  const listed = rows.slice(0, MOST_LISTED);
  section.hidden = count === 0;
  section.querySelector('.note').textContent = listed.length < count ? `These are ${shown(listed.length)} of ${shown(count)}; sweep.csv has all.` : '';
  list(id, listed, ...columns);
}

function showWinners() {
  const goals = [...new Set([sweep.bestGoal, ...sweep.goals].map(goalColumn))];
  byId('winners').hidden = false;
  byId('goals').textContent =
      `For each workload, the feasible points that no other feasible point beats in all of: ${sweep.goals.map(inWords).join(', ')}.`;
  list('front', points.filter((row) => cell(row, 'pareto')), goals);
  byId('best-note').textContent = `Point ${sweep.best}, with every column that it fills. Its chip is in the last table, and in best.yaml.`;
  fillCards(byId('best-figures'), goals.map((name) => [name, label(name, cell(best, name)), bandText(best, name)]));
  const filled = [...new Set([...varied, ...sweep.columns])].filter((name) => (cell(best, name) ?? '') !== '');
  fillPairs(byId('best'), filled.map((name) => [name, amount(name, cell(best, name)), meaningOf(name)]));
}

function verdict() {
  if (!best) return [points.length > 0 ? 'No point is feasible, so there is no best point and no front.' : 'Every point failed.'];
  const name = goalColumn(sweep.bestGoal);
  const settings = sweep.varied.map((key) => `${key.name} = ${amount(key.column, cell(best, key.column))}`).join(', ');
  const scope = distinct('workload').length > 1 ? ' of all workloads together' : '';
  const served = new Set(points.filter((row) => cell(row, 'pareto')).map((row) => cell(row, 'workload')));
  const unserved = distinct('workload').filter((workload) => !served.has(workload));
  return [`Among the feasible points${scope}, point ${sweep.best} has the ${inWords(sweep.bestGoal)}: ${label(name, cell(best, name))}.`,
          settings && `It has ${settings}.`, ...warningsOf(cell(best, 'warnings')).map((text) => `It warns: ${text}.`),
          unserved.length > 0 && `No point is feasible for ${unserved.join(', ')}.`];
}

function listChips() {
  const chips = [...sweep.baseChips.map((chip) => [`Base: ${chip.name}`, chip]), ...best ? [[`Point ${sweep.best}`, sweep.bestChip]] : []];
  const keys = [...new Set(chips.flatMap(([, settings]) => Object.keys(settings).filter((key) => settings[key] !== 'auto')))];
  const role = (key) => sweep.varied.some(({name}) => name === key) ? 'varied' : fixed.some(([name]) => name === key) ? 'fixed' : '';
  fillTable(byId('chips'), ['Setting', ...chips.map(([name]) => clipped(name, 40)), 'In this sweep'],
            keys.map((key) => [key, ...chips.map(([, settings]) => settings[key]), role(key)]));
}

function sweepTitle() {
  const names = (column) => distinct(column).length > 3 ? `${distinct(column).length} ${column === 'arch' ? 'chips' : 'workloads'}` : distinct(column).join(', ');
  return points.length > 0 ? `Sweep of ${names('workload')} on ${names('arch')}` : 'Sweep of failed points';
}

setTitle(sweepTitle(), ...fixed.filter(isChipSetting).map((pair) => pair.join(' = ')));
showCounts();
showSetup();
fillLines(byId('verdict'), verdict());
if (best) showWinners();
listSome('missing', points.filter((row) => !cell(row, 'feasible')), sweep.points - sweep.failed - sweep.feasible, [],
         {misses: (row) => missesOf(row).join('; ')});
listSome('failed', sweep.rows.filter((row) => cell(row, 'status') === 'failed'), sweep.failed, ['message']);
listChips();
byId('plotted').hidden = points.length === 0;
if (points.length > 0) setUpPlot();
