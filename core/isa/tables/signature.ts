/**
 * Reads a signature: the words after `plain`, `sdwa`, `dpp16` or `dpp8` in a table.
 *
 *     _e32                     the suffix that LLVM prints
 *     src1@vsrc1:f64*2/vNA     an operand: role, @field if named otherwise, :type, *registers, /letters
 *     vdst:words*8,4/v         8 registers in wave32 and 4 in wave64
 *     src0@ssrc0:f16~b16/sil   an f16 whose constants LLVM reads as b16
 *     simm@simm16:branch       a number in its own field, and how it is written
 *     clamp   gds!             a modifier, and one that is required
 *     op_sel[0,1,3]            a list, with the bit that each entry sets; a ? after it means "only with halves"
 *     row_mask=15              a field's value when nothing sets it
 */
import type { ConstantType } from '../constants';
import { type Field, readField, writeField } from '../formats/field';
import { blankWords, fieldNamed, type Format } from '../formats/format';
import type { ImmediateNotation, OperandRole, OperandType } from '../instruction';
import type { ModifierSpec, OperandClass, OperandSpec, Signature } from '../opcode';

/** Besides these: N, A and S allow neg, abs and sext; H and h allow halves; ? lets the operand be left out. */
const CLASS_LETTERS: Readonly<Partial<Record<string, OperandClass>>> = {
  v: 'vgpr',
  a: 'agpr',
  s: 'sgpr',
  m: 'm0',
  x: 'exec',
  n: 'null',
  r: 'state',
  d: 'ldsDirect',
  i: 'inline',
  l: 'literal',
};

const OPERAND = /^(\w+)(?:@(\w+))?:(\w+)(?:~(\w+))?(?:\*(\d+)(?:,(\d+))?)?(?:\/(.*))?$/;
const MODIFIER = /^([\w.]+)(?:\[(.*)])?([!?])?$/;

export function parseSignature(layout: Format, words: readonly string[]): Signature {
  const defaults = blankWords(layout, 0);
  for (const [name = '', value] of words.filter((word) => word.includes('=')).map((word) => word.split('='))) {
    writeField(fieldNamed(layout, name), defaults, Number(value));
  }
  return {
    layout,
    suffix: words.find((word) => word.startsWith('_')) ?? '',
    operands: words.filter((word) => word.includes(':')).map((word) => parseOperand(layout, word)),
    modifiers: words.filter((word) => !/^_|[:=]/.test(word)).map((word) => parseModifier(layout, word, defaults)),
    defaults,
  };
}

function parseOperand(layout: Format, word: string): OperandSpec {
  const [, role = '', place = role, type, constantType = type, count = 1, wave64Count = count, letters] =
    OPERAND.exec(word) ?? [];
  const isImmediate = letters === undefined;
  const has = (letter: string): boolean => letters?.includes(letter) ?? false;
  const flag = (name: string): Field | undefined => layout.fields.get(`${place}.${name}`);
  return {
    role: role as OperandRole,
    type: isImmediate ? 'immediate' : (type as OperandType),
    constantType: isImmediate ? 'immediate' : (constantType as ConstantType),
    notation: isImmediate ? (type as ImmediateNotation) : undefined,
    place: place === 'vcc' || place === 'literal' ? place : fieldNamed(layout, place),
    counts: type === 'laneMask' ? { 32: 1, 64: 2 } : { 32: Number(count), 64: Number(wave64Count) },
    accepts: new Set((letters ?? '').split('').flatMap((letter) => CLASS_LETTERS[letter] ?? [])),
    isOptional: has('?') || type === 'optionalNumber' || type === 'offset',
    halves: has('H') ? 'printed' : has('h') ? 'implied' : 'none',
    flags: {
      neg: has('N') ? flag('neg') : undefined,
      abs: has('A') ? flag('abs') : undefined,
      sext: has('S') ? (flag('sext') ?? flag('neg')) : undefined,
      half: has('H') || has('h') ? flag('half') : undefined,
      acc: has('v') && has('a') ? flag('acc') : undefined,
      scalar: flag('scalar'),
      enable: flag('enable'),
    },
  };
}

function parseModifier(layout: Format, word: string, defaults: readonly number[]): ModifierSpec {
  const [, fieldName = '', bits, mark] = MODIFIER.exec(word) ?? [];
  const field = fieldNamed(layout, fieldName);
  const name = fieldName.replace(/\..*/, '');
  const isEssential = mark === '!' || name === 'dpp_ctrl' || name === 'dpp8' || name === 'dim';
  return {
    name,
    field,
    defaultValue: readField(field, defaults),
    use: isEssential ? 'required' : mark === '?' ? 'withHalves' : 'optional',
    bits: bits?.split(',').map((bit) => (bit === '-' ? undefined : Number(bit))) ?? [],
  };
}
