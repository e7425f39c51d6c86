/** The cells of the grid of lanes. */
import { UserError } from '../../support/errors';
import { isActive } from '../execution/exec-mask';
import { bytesFrom } from '../execution/storage';
import { isRegister, type Location, numberFromBytes } from '../expression/value';
import type { WaveScope } from '../inspection/wave-scope';
import { cellOf, type Reading, rangeOf } from './elements';
import { type Codec, codecOf, formatOfType, guessFormat } from './formats';
import type { RowSource } from './lane-rows';
import { type Baseline, type Sample, sampleLanes } from './lane-values';
import type { Format, LaneEdit, LaneRow } from './model';

type Bits = Extract<Sample, { kind: 'bits' }>;

const NO_VALUE = '–';

export function laneRow(source: RowSource, scope: WaveScope, baseline: Baseline | undefined, wanted?: Format): LaneRow {
  const { section, expression, name, access } = source;
  const { samples, dependsOnLane } = sampleLanes(expression, scope);
  const head = { section, expression, name, access };
  const [first] = samples;
  if (first?.kind === 'problem' && samples.every(({ kind }) => kind === 'problem')) {
    return { ...head, cells: [], isEditable: false, problem: first.text };
  }

  const hasActiveLanes = scope.activeLanes().length > 0;
  const counts = (_: unknown, lane: number): boolean => !hasActiveLanes || isActive(scope.wave, lane);
  const example = samples.find(isBits);
  const format = example && (wanted ?? source.format ?? suitableFormat(example, samples.filter(counts), scope));
  const codec = example && format && codecOf(format, example.bytes.length, scope.debuggee.code.machine.target);
  const shown = (dependsOnLane || format === 'mask' ? samples : samples.slice(0, 1)).map((sample) =>
    codec && isBits(sample) ? widened(sample, codec, scope) : sample,
  );
  const readings = shown.map((sample, lane) => readingOf(sample, codec, lane));
  // What inactive lanes hold is often left over, and would flatten the colours of the others.
  const range = rangeOf(format === 'mask' ? [0, 1] : readings.filter(counts).map(({ value }) => value));
  const cells = readings.map((reading, lane) => {
    const sample = shown[lane];
    const before = sample && baseline?.sampleBefore(expression, lane, sample);
    const isChanged = before && before.kind !== 'problem' && readingOf(before, codec, lane).text !== reading.text;
    return isChanged ? { ...cellOf(reading, range), isChanged } : cellOf(reading, range);
  });
  return { ...head, format, cells, isEditable: example?.location !== undefined };
}

/** The bytes that an edit of a cell stores. */
export function encodeLaneEdit(edit: LaneEdit, waveScope: WaveScope): { location: Location; bytes: Uint8Array } {
  const { expression, format, lane, text } = edit;
  const scope = waveScope.inLane(lane);
  const sample = sampleLanes(expression, scope).samples[lane];
  if (sample?.kind === 'problem') throw new UserError(sample.text);
  if (sample?.kind !== 'bits' || !sample.location) throw new UserError('only registers and memory can be changed');
  const { location } = sample;
  const codec = codecOf(format, sample.bytes.length, scope.debuggee.code.machine.target);
  if (codec.bytes > sample.bytes.length && (sample.variable || !isRegister(location))) {
    throw new UserError(`${format} takes ${codec.bytes} bytes, but the value has ${sample.bytes.length}`);
  }
  const bytes = codec.encode(text, { scope, location, lane });
  if (!sample.variable?.numberType) return { location, bytes };
  // The variable knows which bits are its own: a bit-field shares its bytes.
  const whole = sample.bytes.map((byte, index) => bytes[index] ?? byte);
  return sample.variable.bytesToAssign(numberFromBytes(sample.variable.numberType, whole));
}

function isBits(sample: Sample): sample is Bits {
  return sample.kind === 'bits';
}

function suitableFormat({ value }: Bits, samples: readonly Sample[], scope: WaveScope): Format {
  if (value.kind !== 'number' && value.kind !== 'array') return 'hex';
  if (value.role === undefined) return formatOfType(value.type);
  if (value.role === 'laneMask') return 'mask';
  const isAddress = value.kind === 'number' && value.type === 'u64' && scope.describeAddress(BigInt(value.value));
  if (isAddress || value.role === 'address' || value.role === 'bits') return 'hex';
  return guessFormat(samples.filter(isBits).map(({ bytes }) => bytes));
}

/** As an f64, a register is read together with the next. */
function widened(sample: Bits, codec: Codec, scope: WaveScope): Bits {
  const { location, bytes } = sample;
  if (bytes.length >= codec.bytes || !location || !isRegister(location)) return sample;
  const fits = bytesFrom(scope.debuggee.dispatch, location) >= codec.bytes;
  return fits ? { ...sample, bytes: scope.read(location, codec.bytes) } : sample;
}

function readingOf(sample: Sample, codec: Codec | undefined, lane: number): Reading {
  if (sample.kind === 'text') return { text: sample.text, value: Number.NaN };
  if (sample.kind === 'bits' && codec && sample.bytes.length >= codec.bytes) return codec.read(sample.bytes, lane);
  return { text: NO_VALUE, value: Number.NaN };
}
