/** Numbers that have a field of their own: how each is printed, and the names that some of them have. */
import { memoize } from '../../support/memoize';
import { hex } from '../../support/wording';
import { isInlineInteger } from '../constants';
import { signExtend } from '../formats/field';
import type { ImmediateNotation } from '../instruction';
import { refuse } from '../refusal';
import type { Span } from '../statement';
import type { Generation, Target } from '../target';
import { printDelay, printDependencyCounters } from './alu-waits';
import { printHardwareRegister } from './hardware-registers';
import { printMessage } from './messages';
import { type NamedNumbers, namedNumbers, nameOfNumber, namesInOrder, requireName } from './named-numbers';
import { printWaitCounts } from './wait-counts';

export const GPR_INDEX_MODES = namesInOrder('', 'SRC0 SRC1 SRC2 DST');

const VERSIONS = namedNumbers('UC_VERSION_', '0:GFX7 4:GFX10 6:GFX11 9:GFX12');
const VERSION_FLAGS = namedNumbers('UC_VERSION_', `${0x2000}:W64_BIT ${0x4000}:W32_BIT ${0x8000}:MDP_BIT`);

/** The symbols that the operand of `s_version` may use. */
export const VERSION_SYMBOLS: NamedNumbers = new Map([...VERSIONS, ...VERSION_FLAGS]);

const PARAMETERS = namesInOrder('', 'p10 p20 p0');
const CHANNELS = 'xyzw';
const ATTRIBUTE_COUNT = 33;
const SCALAR_OFFSET_BITS = 24;

const exportTargetsOf = memoize((generation: Generation): NamedNumbers => {
  const series = (name: string, first: number, length: number): string =>
    Array.from({ length }, (_, index) => `${first + index}:${name}${index}`).join(' ');
  const common = `${series('mrt', 0, 8)} 8:mrtz ${series('pos', 12, 4)}`;
  const untilGfx10 = `9:null ${series('param', 32, 32)}`;
  const sinceGfx10 = '16:pos4 20:prim';
  const sinceGfx11 = `${sinceGfx10} ${series('dual_src_blend', 21, 2)}`;
  const added = { gfx9: untilGfx10, gfx10: `${untilGfx10} ${sinceGfx10}`, gfx11: sinceGfx11, gfx12: sinceGfx11 };
  return namedNumbers('', `${common} ${added[generation]}`);
});

export function printImmediate(value: number, notation: ImmediateNotation, target: Target): string {
  switch (notation) {
    case 'number':
      return isInlineInteger(value) ? String(value) : hex(value);
    case 'optionalNumber':
      return value === 0 ? '' : String(value);
    case 'hex':
    case 'unsignedHex':
      return hex(value);
    case 'offset':
      return hex(signExtend(value, SCALAR_OFFSET_BITS));
    case 'branch':
      return String(value);
    case 'hwreg':
      return printHardwareRegister(value, target);
    case 'sendmsg':
      return printMessage(value, target);
    case 'waitcnt':
      return printWaitCounts(value, target) ?? hex(value);
    case 'depctr':
      return printDependencyCounters(value, target) ?? hex(value);
    case 'delay':
      return printDelay(value) ?? String(value);
    case 'version':
      return printVersion(value);
    case 'gprIndexMode':
      return printGprIndexMode(value);
    case 'attribute':
      return `attr${value >> 2}.${CHANNELS[value & 3]}`;
    case 'parameter':
      return nameOfNumber(PARAMETERS, value) ?? `invalid_param_${value}`;
    case 'exportTarget':
      return nameOfNumber(exportTargetsOf(target.generation), value) ?? `invalid_target_${value}`;
  }
}

/** Whether operands in this notation are a bare word, such as `mrt0` or `attr3.x`. */
export function isNamedNotation(notation: ImmediateNotation | undefined): boolean {
  return notation === 'attribute' || notation === 'parameter' || notation === 'exportTarget';
}

export function valueOfName(span: Span, name: string, notation: ImmediateNotation, target: Target): number {
  if (notation === 'parameter') return requireName(span, 'an interpolation parameter', PARAMETERS, name);
  if (notation === 'exportTarget') {
    return requireName(span, `an export target of ${target.name}`, exportTargetsOf(target.generation), name);
  }
  const [, number, channel = ''] = /^attr(\d+)\.([xyzw])$/.exec(name) ?? [];
  if (number === undefined || Number(number) >= ATTRIBUTE_COUNT) {
    refuse(span, 'operand', `an attribute is attr0 to attr${ATTRIBUTE_COUNT - 1} with .x, .y, .z or .w`);
  }
  return Number(number) * 4 + CHANNELS.indexOf(channel);
}

function printGprIndexMode(value: number): string {
  if (value >> GPR_INDEX_MODES.size !== 0) return hex(value);
  const modes = [...GPR_INDEX_MODES].filter(([, bit]) => (value >> bit) & 1);
  return `gpr_idx(${modes.map(([name]) => name).join()})`;
}

function printVersion(value: number): string {
  const flags = [...VERSION_FLAGS].filter(([, bit]) => value & bit);
  const version = flags.reduce((rest, [, bit]) => rest & ~bit, value);
  if (version > 0xff) return hex(value);
  const name = nameOfNumber(VERSIONS, version) ?? String(version);
  return flags.reduce((text, [flag], index) => (index === 0 ? `${text}|${flag}` : `(${text})|${flag}`), name);
}
