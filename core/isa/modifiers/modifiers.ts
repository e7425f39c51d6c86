/** The syntax of every modifier. */
import { hex } from '../../support/wording';
import { DIMENSIONS } from '../families/image-address';
import type { Encoding, ModifierSpec } from '../opcode';
import { refuse, requireRange } from '../refusal';
import type { WrittenModifier } from '../statement';
import { type NamedNumbers, nameOfNumber, namesInOrder, requireName } from '../symbolic/named-numbers';
import { printSwizzle } from '../symbolic/swizzle';
import { BUFFER_FORMAT } from './buffer-format';
import { SCOPES, TEMPORAL_HINT } from './cache-policy';
import { BOUND_CONTROL, DPP_CONTROL, DPP8 } from './dpp';
import { BIT_LIST_MODIFIERS, FLAG_MODIFIERS } from './names';
import { entriesOf, type ModifierSyntax, numberIn } from './syntax';

const LONGEST_BIT_LIST = 4;

/** Indexed by the `omod` field. */
const OUTPUT_SCALES = ['', 'mul:2', 'mul:4', 'div:2'];

const SELECTS = namesInOrder('', 'BYTE_0 BYTE_1 BYTE_2 BYTE_3 WORD_0 WORD_1 DWORD');
const UNUSED_BITS = namesInOrder('UNUSED_', 'PAD SEXT PRESERVE');
const DIMENSION_PREFIX = 'SQ_RSRC_IMG_';

const FLAG: ModifierSyntax = {
  parse: (written, { name }) => (written.value === undefined ? Number(written.name === name) : numberIn(written, 0, 1)),
  print: (value, { name }) => (value === 0 ? '' : name),
};

const BIT_LIST: ModifierSyntax = {
  parse(written, { bits, defaultValue }, { opcode }) {
    const entries = entriesOf(written);
    if (typeof written.value !== 'object' || entries.length > LONGEST_BIT_LIST) {
      refuse(written, 'modifier', `${written.name} takes a list such as [${bits.map(() => 0).join()}]`);
    }
    const flags = entries.map((entry) => requireRange(written, `an entry of ${written.name}`, entry, 0, 1));
    return bits.reduce<number>((value, bit, position) => {
      const flag = flags[position] ?? 0;
      if (bit !== undefined) return (value & ~(1 << bit)) | (flag << bit);
      if (flag === 0) return value;
      return refuse(written, 'modifier', `entry ${position + 1} of ${written.name} must be 0 for ${opcode.mnemonic}`);
    }, defaultValue);
  },
  print(value, { name, bits, defaultValue }, { opcode }) {
    const entries = (packed: number): string => bits.map((bit) => (bit === undefined ? 0 : (packed >> bit) & 1)).join();
    const isAlwaysPrinted = opcode.format === 'VOP3PX2' && name === 'op_sel_hi';
    return entries(value) === entries(defaultValue) && !isAlwaysPrinted ? '' : `${name}:[${entries(value)}]`;
  },
};

const OFFSET: ModifierSyntax = {
  parse(written, { field }, { opcode, machine }) {
    const [lowest, highest] = opcode.family.offsetRange?.(opcode, machine.target) ?? [0, 2 ** field.width - 1];
    return requireRange(written, `the offset of ${opcode.mnemonic}`, written.value, lowest, highest);
  },
  print(value, _spec, { opcode }) {
    if (value === 0) return '';
    return `offset:${(opcode.mnemonic === 'ds_swizzle_b32' ? printSwizzle(value) : undefined) ?? value}`;
  },
};

const OUTPUT_SCALE: ModifierSyntax = {
  parse(written) {
    const code = written.value === 1 ? 0 : OUTPUT_SCALES.indexOf(`${written.name}:${String(written.value)}`);
    return code >= 0 ? code : refuse(written, 'range', 'the result can be scaled only by mul:2, mul:4 or div:2');
  },
  print: (value) => OUTPUT_SCALES[value] ?? '',
};

const DIMENSION: ModifierSyntax = {
  parse(written) {
    const names = new Map(DIMENSIONS.map(({ name }, code) => [name, code]));
    return requireName(written, 'a dimension', names, String(written.value).replace(DIMENSION_PREFIX, ''));
  },
  print: (value) => `dim:${DIMENSION_PREFIX}${DIMENSIONS[value]?.name}`,
};

const DECIMAL = unsigned((value) => (value === 0 ? undefined : String(value)));

const SYNTAX = new Map<string, ModifierSyntax>([
  ...FLAG_MODIFIERS.map((name) => [name, FLAG] as const),
  ...BIT_LIST_MODIFIERS.map((name) => [name, BIT_LIST] as const),
  ...['dst_sel', 'src0_sel', 'src1_sel'].map((name) => [name, named(SELECTS, 'always')] as const),
  ...['wait_exp', 'wait_vdst', 'wait_va_vdst', 'wait_vm_vsrc'].map((name) => [name, unsigned(String)] as const),
  ['dst_unused', named(UNUSED_BITS, 'always')],
  ['scope', named(SCOPES, 'unlessZero')],
  ['row_mask', unsigned(hex)],
  ['bank_mask', unsigned(hex)],
  ['dmask', unsigned((value) => (value === 0 ? undefined : hex(value)))],
  ['bitop3', unsigned((value) => (value === 0 ? undefined : value <= 10 ? String(value) : hex(value)))],
  ['offset', OFFSET],
  ['omod', OUTPUT_SCALE],
  ['dim', DIMENSION],
  ['th', TEMPORAL_HINT],
  ['format', BUFFER_FORMAT],
  ['dpp_ctrl', DPP_CONTROL],
  ['dpp8', DPP8],
  ['bound_ctrl', BOUND_CONTROL],
]);

export function parseModifier(written: WrittenModifier, spec: ModifierSpec, encoding: Encoding): number {
  return (SYNTAX.get(spec.name) ?? DECIMAL).parse(written, spec, encoding);
}

export function printModifier(spec: ModifierSpec, encoding: Encoding): string {
  return (SYNTAX.get(spec.name) ?? DECIMAL).print(encoding.modifiers[spec.name] ?? 0, spec, encoding);
}

function unsigned(show: (value: number) => string | undefined): ModifierSyntax {
  return {
    parse: (written, { field }) => numberIn(written, 0, 2 ** field.width - 1),
    print(value, { name }) {
      const text = show(value);
      return text === undefined ? '' : `${name}:${text}`;
    },
  };
}

function named(names: NamedNumbers, printed: 'always' | 'unlessZero'): ModifierSyntax {
  return {
    parse: (written) =>
      typeof written.value === 'number'
        ? numberIn(written, 0, names.size - 1)
        : requireName(written, `a value of ${written.name}`, names, written.value),
    print: (value, { name }) =>
      value === 0 && printed === 'unlessZero' ? '' : `${name}:${nameOfNumber(names, value) ?? value}`,
  };
}
