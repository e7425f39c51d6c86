/** The patterns that the offset of `ds_swizzle_b32` selects. */
import { refuse, requireRange } from '../refusal';
import type { Call } from '../statement';

const QUAD_PERM = 0x8000;
const ROTATE = 0xc000;
const FFT = 0xe000;
const LANE_BITS = 5;
const ALL_LANES = 0x1f;

/** What a character of a `BITMASK_PERM` mask does to that bit of the lane number: clear, set, preserve or invert. */
const MASK_CHARACTERS = new Map([
  ['0', laneMasks(0, 0, 0)],
  ['1', laneMasks(0, 1, 0)],
  ['p', laneMasks(1, 0, 0)],
  ['i', laneMasks(1, 0, 1)],
]);

const ARGUMENT_COUNTS = new Map<unknown, number>([
  ['QUAD_PERM', 4],
  ['BITMASK_PERM', 1],
  ['BROADCAST', 2],
  ['SWAP', 1],
  ['REVERSE', 1],
  ['FFT', 1],
  ['ROTATE', 2],
]);

/** Nothing where no pattern gives exactly this offset. */
export function printSwizzle(offset: number): string | undefined {
  const pattern = patternOf(offset);
  const call = { name: 'swizzle', arguments: pattern, start: 0, end: 0 };
  if (evaluateSwizzle(call) !== offset) return undefined;
  return `swizzle(${pattern[0] === 'BITMASK_PERM' ? `BITMASK_PERM,"${pattern[1]}"` : pattern.join()})`;
}

export function evaluateSwizzle(call: Call): number {
  const [mode, ...values] = call.arguments;
  const count = ARGUMENT_COUNTS.get(mode);
  if (count === undefined) {
    refuse(call, 'name', `a swizzle starts with one of ${[...ARGUMENT_COUNTS.keys()].join(', ')}`);
  }
  if (values.length !== count) {
    refuse(call, 'operand', `${mode} takes ${count === 1 ? 'one value' : `${count} values`}`);
  }

  const number = (index: number, what: string, highest: number): number =>
    requireRange(call, what, values[index], 0, highest);
  switch (mode) {
    case 'QUAD_PERM':
      return values.reduce<number>((bits, _, lane) => bits | (number(lane, 'a lane', 3) << (2 * lane)), QUAD_PERM);
    case 'FFT':
      return FFT | number(0, 'the FFT pattern', ALL_LANES);
    case 'ROTATE':
      return ROTATE | (number(0, 'the direction', 1) << 10) | (number(1, 'the rotation', ALL_LANES) << LANE_BITS);
    case 'SWAP':
      return laneMasks(ALL_LANES, 0, groupSize(call, 1, 16));
    case 'REVERSE':
      return laneMasks(ALL_LANES, 0, groupSize(call, 2, 32) - 1);
    case 'BROADCAST': {
      const size = groupSize(call, 2, 32);
      return laneMasks(ALL_LANES + 1 - size, number(1, 'the lane', size - 1), 0);
    }
    default:
      return evaluateMask(call, String(values[0]));
  }
}

function patternOf(offset: number): (string | number)[] {
  if (offset >= FFT) return ['FFT', offset & ALL_LANES];
  if (offset >= ROTATE) return ['ROTATE', (offset >> 10) & 1, (offset >> LANE_BITS) & ALL_LANES];
  if (offset >= QUAD_PERM) return ['QUAD_PERM', ...[0, 2, 4, 6].map((shift) => (offset >> shift) & 3)];

  const [and = 0, or = 0, xor = 0] = [0, 1, 2].map((index) => (offset >> (index * LANE_BITS)) & ALL_LANES);
  if (and === ALL_LANES && or === 0 && isPowerOfTwo(xor)) return ['SWAP', xor];
  if (and === ALL_LANES && or === 0 && xor > 0 && isPowerOfTwo(xor + 1)) return ['REVERSE', xor + 1];
  const size = ALL_LANES + 1 - and;
  if (size > 1 && isPowerOfTwo(size) && or < size && xor === 0) return ['BROADCAST', size, or];

  const characters = [4, 3, 2, 1, 0].map(
    (bit) => [...MASK_CHARACTERS].find(([, masks]) => masks === ((offset >> bit) & laneMasks(1, 1, 1)))?.[0] ?? '0',
  );
  return ['BITMASK_PERM', characters.join('')];
}

function evaluateMask(call: Call, mask: string): number {
  if (!/^[01pi]{5}$/.test(mask)) refuse(call, 'operand', 'the mask must be a string of five of 0, 1, p and i');
  return mask.split('').reduce((bits, character) => (bits << 1) | (MASK_CHARACTERS.get(character) ?? 0), 0);
}

function groupSize(call: Call, lowest: number, highest: number): number {
  const size = requireRange(call, 'the group size', call.arguments[1], lowest, highest);
  return isPowerOfTwo(size) ? size : refuse(call, 'range', `the group size must be a power of two, not ${size}`);
}

function laneMasks(and: number, or: number, xor: number): number {
  return and | (or << LANE_BITS) | (xor << (2 * LANE_BITS));
}

function isPowerOfTwo(value: number): boolean {
  return value > 0 && (value & (value - 1)) === 0;
}
