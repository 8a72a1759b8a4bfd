// Charts that leave the screen: on paper, as a picture, or as CSV.
'use strict';

/** Widths in CSS pixels, whatever the window's. Paper then scales its chart to fit. */
const PRINTED_WIDTH = 860;
const PICTURE_WIDTH = 1000;
const PICTURE_SCALE = 2;

function redrawAt(chart, width) {
  chart.options.devicePixelRatio = PICTURE_SCALE;
  chart.resize(width, chart.height);
  chart.update();
}

function redrawForScreen(chart) {
  chart.options.devicePixelRatio = window.devicePixelRatio;
  chart.resize();
}

const visibleCharts = () => Object.values(Chart.instances).filter((chart) => chart.canvas.offsetParent);
addEventListener('beforeprint', () => visibleCharts().forEach((chart) => redrawAt(chart, PRINTED_WIDTH)));
addEventListener('afterprint', () => visibleCharts().forEach(redrawForScreen));

/** The text as lines that `pen` draws within the picture's width. */
function wrapped(pen, text, width) {
  const lines = [''];
  for (const piece of text.match(/\S{1,40}\s*/gu) ?? []) {
    if (pen.measureText(lines.at(-1) + piece).width > width) lines.push('');
    lines[lines.length - 1] += piece;
  }
  return lines;
}

/** On white, under a heading and a caption. */
function titledPicture(chart, heading, caption) {
  const [MARGIN, LINE] = [20, 24];
  const picture = document.createElement('canvas');
  const pen = picture.getContext('2d');
  const lines = [[heading, `bold 18px ${FONT}`], [caption, `14px ${FONT}`]].flatMap(([text, font]) => {
    pen.font = font;
    return wrapped(pen, text, PICTURE_WIDTH).map((line) => [line, font]);
  });
  const top = MARGIN + LINE * lines.length;
  redrawAt(chart, PICTURE_WIDTH);
  picture.width = PICTURE_SCALE * (PICTURE_WIDTH + 2 * MARGIN);
  picture.height = PICTURE_SCALE * (top + chart.height + MARGIN);
  pen.fillStyle = '#fff';
  pen.fillRect(0, 0, picture.width, picture.height);
  pen.scale(PICTURE_SCALE, PICTURE_SCALE);
  lines.forEach(([line, font], i) => {
    Object.assign(pen, {font, fillStyle: INK, textBaseline: 'top'});
    pen.fillText(line, MARGIN, MARGIN + LINE * i);
  });
  pen.drawImage(chart.canvas, MARGIN, top, chart.width, chart.height);
  redrawForScreen(chart);
  return picture;
}

const csvNumber = numberFormat({maximumSignificantDigits: 15, useGrouping: false});

/** By the rule of the program's own CSV files: a spreadsheet must not take a name for a formula. */
function csvCell(value) {
  if (typeof value === 'number') return csvNumber(value);
  const text = String(value ?? '').replace(/^(?= *[=+\-@\t\r])/, "'");
  return /[,;"\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const csvText = (grid) => grid.map((row) => row.map(csvCell).join(',') + '\n').join('');

function download(blob, name) {
  const link = Object.assign(document.createElement('a'), {href: URL.createObjectURL(blob), download: name});
  link.click();
}

/** Puts the two buttons under a chart. */
function offerToSave(chart, grid, subject) {
  const box = chart.canvas.parentElement;
  const heading = box.closest('figure').querySelector('h2, h3').textContent;
  const caption = [document.title, byId('title').dataset.details, subject].filter(Boolean).join(' · ');
  const plain = (text) => clipped(text, 50).match(/[\p{L}\p{N}_]+/gu) ?? [];
  const name = [...plain(document.title), ...plain(subject.split(' · ')[0]), chart.canvas.id].join('-');
  box.parentElement.querySelector('.save')?.remove();
  const buttons = Object.assign(document.createElement('div'), {className: 'save screen-only'});
  box.after(buttons);
  for (const [label, save] of [
    ['Save picture', () => titledPicture(chart, heading, caption).toBlob((blob) => download(blob, `${name}.png`))],
    ['Save CSV', () => download(new Blob([csvText(grid())], {type: 'text/csv'}), `${name}.csv`)],
  ]) {
    Object.assign(addElement(buttons, 'button', label), {onclick: save, ariaLabel: `${label}: ${heading}`});
  }
}
