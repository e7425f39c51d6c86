/** Operations that mean the same in the scalar and the vector ALU, named without their `s_` or `v_`. */
import { extend, type Summarizer, summarizer } from './rules';

export const BITWISE_OPERATIONS: Readonly<Record<string, string>> = {
  and: 'a & b',
  or: 'a | b',
  xor: 'a ^ b',
  nand: '~(a & b)',
  nor: '~(a | b)',
  xnor: '~(a ^ b)',
  andn1: '~a & b',
  and_not0: '~a & b',
  andn2: 'a & ~b',
  and_not1: 'a & ~b',
  orn1: '~a | b',
  or_not0: '~a | b',
  orn2: 'a | ~b',
  or_not1: 'a | ~b',
};

export const BITWISE_NAMES = Object.keys(BITWISE_OPERATIONS).join('|');

export const RELATIONS: Readonly<Record<string, string>> = {
  eq: 'a == b',
  ne: 'a != b',
  lt: 'a < b',
  le: 'a <= b',
  gt: 'a > b',
  ge: 'a >= b',
  lg: 'a < b or a > b',
  neq: 'a != b, or either is NaN',
  nlt: 'a >= b, or either is NaN',
  nle: 'a > b, or either is NaN',
  ngt: 'a <= b, or either is NaN',
  nge: 'a < b, or either is NaN',
  nlg: 'a == b, or either is NaN',
  o: 'neither is NaN',
  u: 'either is NaN',
  f: 'never true',
  t: 'always true',
  tru: 'always true',
};

const larger = (operation: string): string => (operation === 'max' ? 'larger' : 'smaller');
const largest = (operation: string): string => (operation === 'max' ? 'largest' : 'smallest');

export const summarizeArithmetic: Summarizer = summarizer({
  'mov_<t>': 'Copies a <t>',
  'add(?:_nc)?_<t>': 'Adds two <t>s',
  'sub(?:_nc)?_<t>': 'Subtracts the second <t> from the first',
  'subrev(?:_nc)?_<t>': 'Subtracts the first <t> from the second',
  'mul_(?:legacy|dx9_zero)_f32': 'Multiplies two 32-bit floats, where zero times anything is zero',
  'mul_(?=f)<t>': 'Multiplies two <t>s',
  'mul(?:_lo)?_<t>': 'Multiplies two <t>s and keeps the low half of the product',
  'mul_hi_<t>': 'Multiplies two <t>s and keeps the high half of the product',
  'mul_<t>_<u>': 'Multiplies two <u>s and keeps the low 32 bits of the product',
  'mul_hi_<t>_<u>': 'Multiplies two <u>s and keeps the bits of the product above the low 32',

  '(?:fma|mad)_(?:legacy|dx9_zero)_f32': 'Computes a * b + c on 32-bit floats, where zero times anything is zero',
  'f?mac_(?:legacy|dx9_zero)_f32': 'Adds a * b to the destination in 32-bit floats, where zero times anything is zero',
  '(\\w+)_legacy_(\\w16)': (operation, type) =>
    extend(summarizeArithmetic(`${operation}_${type}`), ' (the older form, which clears the upper 16 bits)'),
  'fma_<t>': 'Computes a * b + c on <t>s with a single rounding',
  'fmac_<t>': 'Adds a * b to the destination, in <t>s with a single rounding',
  'fmaak_<t>': 'Computes a * b + K on <t>s with a single rounding, where K is a literal',
  'fmamk_<t>': 'Computes a * K + b on <t>s with a single rounding, where K is a literal',
  'mad_(?=f)<t>': 'Computes a * b + c on <t>s, rounding the product too',
  'mac_<t>': 'Adds a * b to the destination, in <t>s, rounding the product too',
  'madak_<t>': 'Computes a * b + K on <t>s, rounding the product too, where K is a literal',
  'madmk_<t>': 'Computes a * K + b on <t>s, rounding the product too, where K is a literal',
  'mad_<t>': 'Computes a * b + c on <t>s',

  '(min|max)(?:_num)?_(?=f)<t>': (which) =>
    `Picks the ${larger(which)} of two <t>s, preferring a number to a quiet NaN`,
  '(min|max)imum_<t>': (which) => `Picks the ${larger(which)} of two <t>s, or NaN if either is NaN`,
  '(min|max)_<t>': (which) => `Picks the ${larger(which)} of two <t>s`,
  '(min|max)3(?:_num)?_<t>': (which) => `Picks the ${largest(which)} of three <t>s`,
  '(min|max)imum3_<t>': (which) => `Picks the ${largest(which)} of three <t>s, or NaN if any is NaN`,
  'med3(?:_num)?_<t>': 'Picks the median of three <t>s, which clamps one between the other two',
  '(min|max)(min|max)(?:_num)?_<t>': 'Computes $2($1(a, b), c) on <t>s',
  '(min|max)imum(min|max)imum_<t>': 'Computes $2($1(a, b), c) on <t>s, or NaN if any is NaN',

  'ceil_<t>': 'Rounds a <t> up to a whole number',
  'floor_<t>': 'Rounds a <t> down to a whole number',
  'trunc_<t>': 'Rounds a <t> toward zero to a whole number',
  'rndne_<t>': 'Rounds a <t> to the nearest whole number, ties to even',
  'fract_<t>': 'Gives x - floor(x) of a <t>',
  'exp(?:_legacy)?_<t>': 'Approximates 2 to the power of a <t>',
  'log(?:_legacy)?_<t>': 'Approximates the base-2 logarithm of a <t>',
  'rcp_<t>': 'Approximates the reciprocal of a <t>',
  'rsq_<t>': 'Approximates the reciprocal square root of a <t>',
  'sqrt_<t>': 'Approximates the square root of a <t>',
  '(sin|cos)_<t>': 'Approximates $1(2πx) of a <t>: the angle is in whole turns',

  'not_<t>': 'Inverts every bit of a <t>',
  [`(${BITWISE_NAMES})_<t>`]: (operation) => `Computes ${BITWISE_OPERATIONS[operation]} on two <t>s`,
  'bf?rev_<t>': 'Reverses the order of the bits of a <t>',
  'bfm_<t>': 'Makes a <t> with a run of set bits: the first source gives its width and the second its position',
  '(?:clz_i32|flbit_i32|ffbh)_[bu](32|64)': 'Counts the leading zeros of a $1-bit value, or gives -1 for zero',
  '(?:ctz_i32|ff1_i32|ffbl)_<t>': 'Counts the trailing zeros of a <t>, or gives -1 for zero',
  '(?:cls|flbit|ffbh)(?:_i32)?_<t>': 'Counts the leading bits of a <t> that equal its sign, or gives -1 if all do',

  'cvt_pk_?rtz_f16_f32': 'Converts two 32-bit floats to a packed pair of 16-bit floats, rounding toward zero',
  'cvt_(?=[iu])<t>_(?=f)<u>': 'Converts a <u> to a <t>, rounding toward zero and saturating',
  'cvt_<t>_<u>': 'Converts a <u> to a <t>',
});
