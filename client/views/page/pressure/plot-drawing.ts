/** Draws the pressure chart and the live ranges, in a time that depends on the pixels more than on the code. */
import type { Span } from '../../../../core/debugger/views/model';
import { countOf } from '../../../../core/support/wording';
import type { PressurePlot, RegisterCounts } from '../../../../server/protocol';
import type { Size } from '../hooks';
import { clamp, indexesOf } from '../scrolling';
import { firstRangeFrom, peaksOf, rangeAround } from './plot-geometry';

export interface Scene extends Size {
  readonly plot: PressurePlot;
  readonly shown: Span;
  /** The instruction at the editor's cursor. */
  readonly cursor: number;
}

type Pen = CanvasRenderingContext2D;

export const REGISTER_HEIGHT = 13;

const MARGIN = { left: 44, right: 124, top: 14, bottom: 18 };
const LABEL_GAP = 6;
const TEXT_HEIGHT = 12;
const TICK_DISTANCE = 110;
const HEADROOM = 1.15;
const FAINT = 0.3;
const FILE_COLORS: Record<keyof RegisterCounts, string> = {
  vgprs: 'charts-blue',
  agprs: 'charts-purple',
  sgprs: 'charts-green',
};

export function instructionAtPixel({ width, shown }: Scene, x: number): number {
  const offset = Math.floor(((x - MARGIN.left) / plotWidth(width)) * shown.count);
  return shown.first + clamp(offset, 0, shown.count - 1);
}

export function drawChart(canvas: HTMLCanvasElement, scene: Scene): void {
  const pen = prepare(canvas, scene);
  if (!pen) return;
  const { live, peakIndex, allocatedVectorRegisters } = scene.plot;
  const whole = { first: 0, count: live.sgprs.length };
  const highest = Math.max(
    1,
    allocatedVectorRegisters,
    ...peaksOf(live.vectorRegisters, whole, 1),
    ...peaksOf(live.sgprs, whole, 1),
  );
  const floor = scene.height - MARGIN.bottom;
  const yOf = (count: number): number =>
    Math.round(floor - (count / (highest * HEADROOM)) * (floor - MARGIN.top)) + 0.5;

  if (live.agprs.some(Boolean)) drawSeries(pen, scene, live.vectorRegisters, yOf, 'agprs', live.vgprs);
  drawSeries(pen, scene, live.vgprs, yOf, 'vgprs', []);
  drawSeries(pen, scene, live.sgprs, yOf, 'sgprs');
  drawLevels(pen, scene, yOf);
  drawLineNumbers(pen, scene, floor);
  drawCursor(pen, scene, floor);
  if (isShown(scene, peakIndex)) {
    const y = yOf(live.vectorRegisters[peakIndex] ?? 0) - TEXT_HEIGHT / 2;
    write(pen, '▼', xOf(scene, peakIndex + 0.5), y, 'center', 'editorWarning-foreground');
  }
}

export function drawRanges(canvas: HTMLCanvasElement, scene: Scene, rows: Span): void {
  const pen = prepare(canvas, scene);
  if (!pen) return;
  for (const row of indexesOf(rows)) {
    const register = scene.plot.registers[row];
    if (!register) continue;
    const top = (row - rows.first) * REGISTER_HEIGHT;
    const current = rangeAround(register.ranges, scene.cursor);
    const middle = top + REGISTER_HEIGHT / 2;
    write(pen, register.name, MARGIN.left - LABEL_GAP, middle, 'right', current ? 'foreground' : 'disabledForeground');
    pen.fillStyle = colorOf(FILE_COLORS[register.file]);
    pen.globalAlpha = 0.45;
    for (const [left, right] of barsOf(scene, register.ranges))
      pen.fillRect(left, top + 2, right - left, REGISTER_HEIGHT - 4);
    pen.globalAlpha = 1;
    if (!current) continue;
    for (const [left, right] of barsOf(scene, current)) pen.fillRect(left, top + 2, right - left, REGISTER_HEIGHT - 4);
    const [from, to] = current.map((index) => (scene.plot.lines[index] ?? 0) + 1);
    write(pen, `${from}–${to}`, scene.width - MARGIN.right + LABEL_GAP, middle, 'left');
  }
  drawCursor(pen, scene, scene.height);
}

/** A value lives from the middle of the instruction that writes it to the middle of the last that reads it. */
function barsOf(scene: Scene, ranges: readonly number[]): [left: number, right: number][] {
  const { first, count } = scene.shown;
  const bars: [number, number][] = [];
  const isDetailed = plotWidth(scene.width) / count > 4;
  for (let position = firstRangeFrom(ranges, first); (ranges[position] ?? Infinity) < first + count; position += 2) {
    const [start = 0, end = 0] = [ranges[position], ranges[position + 1]];
    const left = Math.round(xOf(scene, Math.max(first, start + 0.5))) + Number(isDetailed);
    const right = Math.max(left + 2, Math.round(xOf(scene, Math.min(first + count, end + 0.5))) - Number(isDetailed));
    const last = bars.at(-1);
    if (last && last[1] >= left) last[1] = right;
    else bars.push([left, right]);
  }
  return bars;
}

/** With a `base`, the area above that is filled. */
function drawSeries(
  pen: Pen,
  scene: Scene,
  values: readonly number[],
  yOf: (count: number) => number,
  file: keyof RegisterCounts,
  base?: readonly number[],
): void {
  const width = plotWidth(scene.width);
  const cornersOf = (series: readonly number[]): [number, number][] =>
    peaksOf(series, scene.shown, width).flatMap((peak, part, { length }) =>
      [part, part + 1].map((edge): [number, number] => [MARGIN.left + (edge * width) / length, yOf(peak)]),
    );
  const line = new Path2D();
  for (const [x, y] of cornersOf(values)) line.lineTo(x, y);
  pen.strokeStyle = colorOf(FILE_COLORS[file]);
  pen.fillStyle = pen.strokeStyle;
  pen.stroke(line);
  if (!base) return;
  for (const [x, y] of cornersOf(base).reverse()) line.lineTo(x, y);
  pen.globalAlpha = FAINT;
  pen.fill(line);
  pen.globalAlpha = 1;
}

/** The allocation comes first, so that no other label takes its place. */
function drawLevels(pen: Pen, { plot, width }: Scene, yOf: (count: number) => number): void {
  const allocated = plot.allocatedVectorRegisters;
  const reached = plot.levels.find(({ vectorRegisters }) => vectorRegisters >= allocated);
  const allocation = reached ? `allocated: ${countOf(reached.waves, 'wave')}` : 'allocated';
  const steps = plot.levels.toReversed().map(({ vectorRegisters, waves }) => ({
    count: vectorRegisters,
    label: countOf(waves, 'wave'),
    color: 'editorWarning-foreground',
    dashes: [5, 4],
  }));
  const levels = [{ count: allocated, label: allocation, color: 'foreground', dashes: [1, 3] }, ...steps];
  const labelled = [yOf(0)];
  write(pen, '0', MARGIN.left - LABEL_GAP, yOf(0), 'right');
  for (const { count, label, color, dashes } of levels.filter((level) => yOf(level.count) >= MARGIN.top / 2)) {
    const y = yOf(count);
    pen.globalAlpha = 0.6;
    pen.setLineDash(dashes);
    stroke(pen, color, [MARGIN.left, y], [width - MARGIN.right, y]);
    pen.globalAlpha = 1;
    pen.setLineDash([]);
    if (labelled.some((other) => Math.abs(other - y) < TEXT_HEIGHT)) continue;
    labelled.push(y);
    write(pen, String(count), MARGIN.left - LABEL_GAP, y, 'right');
    write(pen, label, width - MARGIN.right + LABEL_GAP, y, 'left', color);
  }
}

function drawLineNumbers(pen: Pen, scene: Scene, floor: number): void {
  const { shown, plot, width } = scene;
  stroke(pen, 'panel-border', [MARGIN.left, floor + 0.5], [width - MARGIN.right, floor + 0.5]);
  const step = Math.ceil((shown.count * TICK_DISTANCE) / plotWidth(width));
  for (let index = shown.first; index < shown.first + shown.count; index += step) {
    write(pen, String((plot.lines[index] ?? 0) + 1), xOf(scene, index + 0.5), floor + MARGIN.bottom / 2 + 1, 'center');
  }
  write(pen, 'line', width - MARGIN.right + LABEL_GAP, floor + MARGIN.bottom / 2 + 1, 'left');
}

function drawCursor(pen: Pen, scene: Scene, bottom: number): void {
  if (!isShown(scene, scene.cursor)) return;
  const x = Math.round(xOf(scene, scene.cursor + 0.5)) - 0.5;
  stroke(pen, 'foreground', [x, 0], [x, bottom]);
}

function prepare(canvas: HTMLCanvasElement, { width, height }: Size): Pen | undefined {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const pen = canvas.getContext('2d');
  if (!pen || plotWidth(width) < 1) return undefined;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `10px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = 'middle';
  return pen;
}

function write(
  pen: Pen,
  text: string,
  x: number,
  y: number,
  align: CanvasTextAlign,
  color = 'descriptionForeground',
): void {
  pen.fillStyle = colorOf(color);
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

function stroke(pen: Pen, color: string, from: [number, number], to: [number, number]): void {
  pen.strokeStyle = colorOf(color);
  pen.beginPath();
  pen.moveTo(...from);
  pen.lineTo(...to);
  pen.stroke();
}

function colorOf(name: string): string {
  return document.documentElement.style.getPropertyValue(`--vscode-${name}`);
}

function plotWidth(width: number): number {
  return width - MARGIN.left - MARGIN.right;
}

function xOf({ width, shown }: Scene, index: number): number {
  return MARGIN.left + ((index - shown.first) / shown.count) * plotWidth(width);
}

function isShown({ shown }: Scene, index: number): boolean {
  return index >= shown.first && index < shown.first + shown.count;
}
