// What report.html adds for the command `accuracy`.
'use strict';

function accuracyCards(run) {
  const known = (column) => run[column] !== null;
  const figure = (column) => amount(column, run[column], digits);
  const spread = known('top1_sd_percent') ? `; deviation ${digits(run.top1_sd_percent)} over ${run.seeds} seeds` : '';
  return [
    known('top1_percent') && ['Top-1', figure('top1_percent'), `${figure('float_top1_percent')} in floats, on ${counted(run.samples, 'sample')}${spread}`],
    known('agreement_percent') && ['Agreement', figure('agreement_percent'), 'with the float network'],
    known('logit_error') && ['Logit error', figure('logit_error'), "of the float output's RMS"],
    ['Lowest SNR', known('min_snr_db') ? figure('min_snr_db') : 'exact', run.worst_layer && `in ${run.worst_layer}`],
  ];
}

/** One bar for each row, of one column. The figure is hidden if there is none. */
function drawColumn(id, rows, name, column, more) {
  byId(id).closest('figure').hidden = rows.length === 0;
  if (rows.length === 0) return;
  const parts = [{label: more.quantity, fill: BLUE, values: rows.map((row) => row[column] ?? 0)}];
  drawBars(id, {names: rows.map(name), parts, unitOf: unitOfColumn(column) ?? fixedUnit(''), ...more});
}

function drawLayerNoise(layers) {
  const noisy = layers.filter((layer) => layer.snr_db !== null);
  const noisiest = new Set([...noisy].sort((a, b) => a.snr_db - b.snr_db).slice(0, MOST_BARS));
  const subject = noisiest.size < noisy.length ? `the noisiest ${MOST_BARS} of ${shown(layers.length)} layers` : '';
  byId('noisiest').textContent = subject && `These are ${subject}.`;
  drawColumn('snr', noisy.filter((layer) => noisiest.has(layer)), (layer) => layer.op, 'snr_db',
             {quantity: 'SNR', subject, grid: () => gridOf(layers, ['op', 'unit', 'snr_db', 'clipped_fraction'])});
}

function showAccuracy({summary, layers, sources, adc}) {
  byId('accuracy').hidden = false;
  fillCards(byId('scores'), accuracyCards(summary));
  fillLines(byId('findings'), [
    summary.values !== 'real' && 'The values are SEEDED, so only the SNRs are a guide.',
    summary.costliest_error && `The costliest error is ${summary.costliest_error}.`,
    adc.length > 0 && (summary.fewest_adc_bits === null ? 'No ADC keeps within the allowed loss.' :
                       `The fewest ADC bits that keep within the allowed loss are ${summary.fewest_adc_bits}.`),
  ]);
  drawLayerNoise(layers);
  const scores = ['top1_percent', 'agreement_percent'];
  drawColumn('sources', sources, (row) => `${row.switched_off} off`, 'logit_error', {
    quantity: 'Logit error',
    footerOf: (i) => scores.filter((name) => sources[i][name] !== null).map((name) => `${name}: ${amount(name, sources[i][name])}`),
    grid: () => gridOf(sources, ['switched_off', 'samples', 'logit_error', ...scores]),
  });
  const widths = [...adc].sort((a, b) => a.adc_bits - b.adc_bits);
  drawColumn('adc', widths, (row) => counted(row.adc_bits, 'bit'), 'loss_percent',
             {quantity: 'Loss', unitOf: fixedUnit('points'), grid: () => gridOf(widths, ['adc_bits', 'loss_percent'])});
  tabulate(byId('layers'), {
    'Layer': 'op', 'Runs on': 'unit', 'Rows': 'rows',
    'SNR': (layer) => layer.snr_db === null ? 'exact' : amountCell('snr_db', layer.snr_db),
    'Clipped sums': shareOf('clipped_fraction'), 'Clipped inputs': shareOf('clipped_input_fraction'),
    'Input activity': shareOf('input_activity'), 'Zero weights': shareOf('weight_sparsity'), 'Macro energy': 'macro_energy_uj',
  }, layers);
}
