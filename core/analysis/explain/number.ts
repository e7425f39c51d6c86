/** A constant in its other readings. */
import { getFloat16, setFloat16 } from '@petamoriken/float16';
import { hexDigits } from '../../support/wording';
import { code, type Explanation } from './explanation';

type Reading = readonly [name: string, value: string];

const FLOAT = /^\d+(?:\.\d*(?:e[+-]?\d+)?|e[+-]?\d+)$/i;
const INTEGER = /^(0x[\da-f]+|0b[01]+|[1-9]\d*|0[0-7]*)[ul]*$/i;

export function explainNumber(text: string, isNegated: boolean): Explanation | undefined {
  if (FLOAT.test(text)) return tableOf(floatReadings(isNegated ? -Number(text) : Number(text)));
  const digits = INTEGER.exec(text)?.[1]?.replace(/^0(?=\d)/, '0o');
  return digits === undefined ? undefined : tableOf(integerReadings(isNegated ? -BigInt(digits) : BigInt(digits)));
}

/** `4096 (0x1000)` */
export function describeInteger(value: bigint): string {
  return value >= -9n && value <= 9n
    ? String(value)
    : `${value} (0x${hexDigits(BigInt.asUintN(widthOf(value), value))})`;
}

function tableOf(readings: readonly Reading[]): Explanation {
  return [{ kind: 'table', header: ['As', 'Value'], rows: readings.map(([name, value]) => [name, code(value)]) }];
}

function widthOf(value: bigint): 32 | 64 {
  return value >= -(2n ** 31n) && value < 2n ** 32n ? 32 : 64;
}

function integerReadings(value: bigint): Reading[] {
  const width = widthOf(value);
  const [bits, signed] = [BigInt.asUintN(width, value), BigInt.asIntN(width, value)];
  const binary = bits.toString(2).replace(/\B(?=(?:\d{4})+$)/g, ' ');
  const readings: Reading[] = [
    ['hex', `0x${hexDigits(bits)}`],
    [`u${width}`, String(bits)],
    ...(signed < 0n ? [[`i${width}`, String(signed)] as const] : []),
    ['binary', binary],
  ];
  // Small numbers are only denormals as floats.
  return bits < 0x400n ? readings : [...readings, ...floatsWithBits(bits, width)];
}

function floatsWithBits(bits: bigint, width: number): Reading[] {
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, bits, true);
  if (width === 64) return [['f64', String(view.getFloat64(0, true))]];

  const half = (offset: number): string => shortest(getFloat16(view, offset, true), 5);
  const brain = (offset: number): string => shortest(floatWithBits(view.getUint16(offset, true) << 16), 4);
  if (bits <= 0xffffn) {
    return [
      ['f16', half(0)],
      ['bf16', brain(0)],
    ];
  }
  const highWord = new DataView(new ArrayBuffer(8));
  highWord.setUint32(0, Number(bits));
  return [
    ['f32', shortestFloat32(floatWithBits(Number(bits)))],
    ['top half of f64', String(highWord.getFloat64(0))],
    ['2 × f16, low first', `${half(0)}, ${half(2)}`],
    ['2 × bf16, low first', `${brain(0)}, ${brain(2)}`],
  ];
}

function floatReadings(value: number): Reading[] {
  const view = new DataView(new ArrayBuffer(14));
  view.setFloat64(0, value);
  view.setFloat32(8, value);
  setFloat16(view, 12, value);
  return [
    ['f16 bits', `0x${hexDigits(view.getUint16(12), 4)}`],
    ['f32 bits', `0x${hexDigits(view.getUint32(8), 8)}`],
    ['f64 bits', `0x${hexDigits(view.getBigUint64(0), 16)}`],
  ];
}

function floatWithBits(bits: number): number {
  return new Float32Array(Uint32Array.of(bits).buffer)[0] ?? 0;
}

function shortest(value: number, digits: number): string {
  return Object.is(value, -0) ? '-0' : String(Number(value.toPrecision(digits)));
}

/** The fewest digits that still give the same float. */
function shortestFloat32(value: number): string {
  const candidates = [6, 7, 8].map((digits) => shortest(value, digits));
  return candidates.find((text) => Math.fround(Number(text)) === value) ?? shortest(value, 9);
}
