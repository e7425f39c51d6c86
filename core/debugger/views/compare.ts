/** Where two arrays differ, such as a result and its reference. */
import { viewOf } from '../../object/bytes';
import { countOf } from '../../support/wording';
import type { Comparison } from '../commands';
import type { WaveScope } from '../inspection/wave-scope';
import { elementNamed } from './elements';
import { regionOf } from './memory';

interface Elements {
  readonly length: number;
  valueAt(index: number): number;
  textAt(index: number): string;
}

const MOST_RANGES = 8;

/** As far as both reach. */
export function compare({ width, tolerance, ...names }: Comparison, scope: WaveScope): string {
  const [actual, expected] = [elementsOf(names.actual, scope), elementsOf(names.expected, scope)];
  const length = Math.min(actual.length, expected.length);
  const differing = new Uint8Array(length);
  let [count, worst, worstError] = [0, 0, 0];
  for (let index = 0; index < length; index++) {
    const error = errorAt(index, actual, expected);
    if (error <= tolerance) continue;
    differing[index] = 1;
    count++;
    if (error > worstError) [worst, worstError] = [index, error];
  }
  if (count === 0) return `No difference in ${countOf(length, 'element')}.`;
  const describe = (index: number): string => {
    const place = width ? ` (row ${Math.floor(index / width)}, column ${index % width})` : '';
    return `[${index}]${place} is ${actual.textAt(index)}, not ${expected.textAt(index)}`;
  };
  return [
    `Different in ${count} of ${countOf(length, 'element')}`,
    ...(width ? describeTiles(differing, width) : [`  at ${describeRanges(differing)}`]),
    `  first: ${describe(differing.indexOf(1))}`,
    `  worst: ${describe(worst)}`,
  ].join('\n');
}

function elementsOf(expression: string, scope: WaveScope): Elements {
  const { location, bytes, type } = regionOf(expression, scope);
  const element = elementNamed(type, scope.debuggee.code.machine.target);
  const view = viewOf(scope.read(location, bytes));
  return {
    length: Math.floor(bytes / element.bytes),
    valueAt: (index) => element.valueAt(view, index * element.bytes),
    textAt: (index) => element.textAt(view, index * element.bytes),
  };
}

function errorAt(index: number, actual: Elements, expected: Elements): number {
  const [value, wanted] = [actual.valueAt(index), expected.valueAt(index)];
  if (Number.isNaN(value) && Number.isNaN(wanted)) return 0;
  if (value !== wanted) return Math.abs(value - wanted) / Math.max(1, Math.abs(wanted)) || Number.POSITIVE_INFINITY;
  // Integers of 64 bits may differ by less than a double can tell.
  const isRounded = Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(actual.textAt(index));
  return isRounded && actual.textAt(index) !== expected.textAt(index) ? Number.MIN_VALUE : 0;
}

function describeTiles(differing: Uint8Array, width: number): string[] {
  const rows = new Uint8Array(Math.ceil(differing.length / width));
  const columns = new Uint8Array(Math.min(width, differing.length));
  for (let index = differing.indexOf(1); index >= 0; index = differing.indexOf(1, index + 1)) {
    rows[Math.floor(index / width)] = 1;
    columns[index % width] = 1;
  }
  return [`  in rows ${describeRanges(rows)}`, `  in columns ${describeRanges(columns)}`];
}

/** `0-7, 12` */
function describeRanges(flags: Uint8Array): string {
  const ranges: string[] = [];
  for (let start = flags.indexOf(1); start >= 0; ) {
    if (ranges.length === MOST_RANGES) return `${ranges.join(', ')}, … up to ${flags.lastIndexOf(1)}`;
    const gap = flags.indexOf(0, start);
    const end = gap < 0 ? flags.length : gap;
    ranges.push(end === start + 1 ? `${start}` : `${start}-${end - 1}`);
    start = flags.indexOf(1, end);
  }
  return ranges.join(', ');
}
