/** Reads a number at a fixed place straight from a wave's storage, for conditions that are tried very often. */
import type { WaveSize } from '../../isa/target';
import type { ElementTypeName } from '../../launch/data/element-types';
import { interleavedOffset } from '../../simulator/layout';
import type { Wave } from '../../simulator/wave';
import { isFloat, isSigned, type Location, offsetBy, sizeOf } from '../expression/value';

export type Compute = (wave: Wave, lane: number) => number;

const WORD = 4;

const words = new Uint32Array(2);
const floats = { f32: new Float32Array(words.buffer), f64: new Float64Array(words.buffer) };

/** A 64-bit integer is rounded to a double. Undefined for global memory, and for what is rare. */
export function readerOf(location: Location, type: ElementTypeName, waveSize: WaveSize): Compute | undefined {
  const size = sizeOf(type);
  const inWord = Number(location.address) % WORD;
  const low = wordReaderOf(offsetBy(location, -inWord), waveSize);
  const high = size > WORD ? wordReaderOf(offsetBy(location, WORD), waveSize) : () => 0;
  if (!low || !high || inWord % Math.min(size, WORD) !== 0) return undefined;
  if (type === 'f32' || type === 'f64') {
    const float = floats[type];
    return (wave, lane) => {
      words[0] = low(wave, lane);
      words[1] = high(wave, lane);
      return float[0] ?? 0;
    };
  }
  if (isFloat(type)) return undefined;
  if (type === 'i64') return (wave, lane) => (high(wave, lane) | 0) * 2 ** 32 + low(wave, lane);
  if (type === 'u64') return (wave, lane) => high(wave, lane) * 2 ** 32 + low(wave, lane);
  const [above, beside] = [(WORD - inWord - size) * 8, (WORD - size) * 8];
  if (isSigned(type)) return (wave, lane) => (low(wave, lane) << above) >> beside;
  return (wave, lane) => (low(wave, lane) << above) >>> beside;
}

function wordReaderOf({ space, address }: Location, waveSize: WaveSize): Compute | undefined {
  const offset = Number(address);
  const interleaved = interleavedOffset(offset, waveSize);
  switch (space) {
    case 'scalar':
      return (wave) => wave.scalars[offset / WORD] ?? 0;
    case 'vector':
      return (wave, lane) => wave.vectors[interleaved / WORD + lane] ?? 0;
    case 'private_lane':
      return (wave, lane) => wordAt(wave.scratch, interleaved + lane * WORD);
    case 'local':
      return (wave) => wordAt(wave.group.lds, offset);
    default:
      return undefined;
  }
}

function wordAt(bytes: Uint8Array, at: number): number {
  return (
    ((bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8) | ((bytes[at + 2] ?? 0) << 16) | ((bytes[at + 3] ?? 0) << 24)) >>> 0
  );
}
