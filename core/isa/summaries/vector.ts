/** The vector ALU, named without its `v_`. */
import { RELATIONS, summarizeArithmetic } from './arithmetic';
import { extend, nounOf, type Rules, type Summarizer, summarizer } from './rules';

const half = (letters: string): string => (letters === 'hi' ? 'high' : 'low');
const maskOf = (cmpx: string): string => (cmpx === '' ? 'a lane mask' : 'EXEC');
const stochastically = (prefix: string): string => (prefix === '' ? '' : ', rounding stochastically');

/** The inputs of a product: `f16`, or `fp8_bf8` where the two differ. */
function describeFactors(types: string): string {
  if (types === 'f8f6f4') return '8-, 6- or 4-bit floats';
  return [...new Set(types.split('_'))].map((type) => `${nounOf(type)}s`).join(' and ');
}

function summarizeMatrixProduct(family: string, result: string, ...shape: string[]): string {
  const [m, n, k, blocks, types = ''] = shape;
  const first = family.startsWith('s') ? `2:4 sparse ${m}×${k}` : `${m}×${k}`;
  const scaling = family.endsWith('scale') ? ', scaled block by block,' : '';
  const repeats = blocks === '' ? '' : `, for ${blocks} independent blocks`;
  const product = `Multiplies a ${first} by a ${k}×${n} matrix of ${describeFactors(types)}${scaling}`;
  return `${product} across the wave and accumulates in ${nounOf(result)}s${repeats}`;
}

const INTEGERS: Rules = {
  add_co_u32: 'Adds two unsigned 32-bit integers and writes the carries to a lane mask',
  '(?:addc_co|add_co_ci)_u32': 'Adds two unsigned 32-bit integers and a carry, and writes the carries to a lane mask',
  sub_co_u32: 'Subtracts the second source from the first and writes the borrows to a lane mask',
  subrev_co_u32: 'Subtracts the first source from the second and writes the borrows to a lane mask',
  '(?:subb_co|sub_co_ci)_u32': 'Subtracts the second source and a borrow from the first, and writes the new borrows',
  '(?:subbrev_co|subrev_co_ci)_u32':
    'Subtracts the first source and a borrow from the second, and writes the new borrows',
  'mad(?:_co)?_(?=[iu]64)<t>_<u>': 'Multiplies two <u>s and adds a <t>, and writes the carries to a lane mask',
  'mad_<t>_<u>': 'Multiplies two <u>s and adds a <t>',
  add3_u32: 'Adds three 32-bit integers',
  add_lshl_u32: 'Computes (a + b) << c on 32-bit integers',
  'lshl_add_<t>': 'Computes (a << b) + c on <t>s',
  lshl_or_b32: 'Computes (a << b) | c on 32-bit values',
  and_or_b32: 'Computes (a & b) | c on 32-bit values',
  or3_b32: 'Computes a | b | c on 32-bit values',
  xor3_b32: 'Computes a ^ b ^ c on 32-bit values',
  xad_u32: 'Computes (a ^ b) + c on 32-bit integers',
  'bitop3_<t>': 'Computes any bitwise function of three <t>s, given by its truth table',
  'lshlrev_<t>': 'Shifts the second source, a <t>, left by the first',
  'lshrrev_<t>': 'Shifts the second source, a <t>, right by the first, filling with zeros',
  'ashrrev_<t>': 'Shifts the second source, a <t>, right by the first, filling with its sign',
  'ashr_pk_<t>_i32': 'Shifts two signed 32-bit integers right, saturates them to <t>s and packs those',
  alignbit_b32: 'Joins two sources into 64 bits, first on top, and takes the 32 bits at a bit offset',
  alignbyte_b32: 'Joins two sources into 64 bits, first on top, and takes the 32 bits at a byte offset',
  'bfe_<t>': 'Extracts a bit field as a <t>: the sources are the value, the offset and the width',
  bfi_b32: "Takes the second source's bits where the first has ones, and the third's elsewhere",
  bcnt_u32_b32: 'Counts the set bits of the first source and adds the second',
  perm_b32: 'Builds a word from bytes of two sources, picked by the four selector bytes of the third',
  lerp_u8: 'Averages four pairs of bytes, with a rounding bit for each from the third source',
  'sad_<t>': 'Sums the absolute differences of the <t>s in two sources and adds the third',
  sad_hi_u8: 'Sums the absolute differences of four pairs of bytes, shifts that left by 16 and adds the third source',
  msad_u8: 'Sums the absolute differences of bytes whose reference byte is not zero, and adds the third source',
  qsad_pk_u16_u8: 'Accumulates four sums of absolute byte differences, at successive byte offsets, in 16 bits each',
  'mqsad(?:_pk)?_u(16|32)_u8':
    'Accumulates four sums of absolute byte differences in $1 bits each, skipping reference bytes that are zero',
  sat_pk_u8_i16: 'Saturates two signed 16-bit integers to unsigned bytes and packs those',
  prng_b32: 'Steps a linear-feedback shift register to give the next pseudo-random number',
};

const FLOATS: Rules = {
  'ldexp_<t>': 'Multiplies a <t> by 2 to the power of an integer',
  'frexp_exp_i\\d+_<t>': 'Gives the exponent of a <t>, as frexp does',
  'frexp_mant_<t>': 'Gives the significand of a <t>, with a magnitude from 0.5 up to 1, as frexp does',
  rcp_iflag_f32: 'Approximates the reciprocal of a 32-bit float, as a step of integer division',
  'div_scale_<t>': 'Starts a <t> division: scales an operand away from the extremes, and flags the lanes to scale back',
  'div_fmas_<t>': 'Continues a <t> division: computes a * b + c, scaled back in the lanes that VCC flags',
  'div_fixup(?:_legacy)?_<t>': 'Finishes a <t> division: corrects the quotient for zeros, infinities and NaNs',
  trig_preop_f64: 'Looks up the 53-bit piece of 2/π that reduces the range of a large 64-bit float angle',
  mullit_f32: 'Multiplies two 32-bit floats with the special cases of the LIT lighting function',
  '(?:fma|mad)_mix_f32': 'Computes a * b + c as a 32-bit float, from sources that are each a 16- or a 32-bit float',
  '(?:fma|mad)_mix(lo|hi)_f16': (place) =>
    `Computes a * b + c from 16- or 32-bit floats, and writes a 16-bit float to the ${half(place)} half`,
  pack_b32_f16: 'Packs two 16-bit floats into one register, the first in the low half',
  cubeid_f32: 'Gives the number of the cube-map face that a direction points at',
  cubema_f32: "Gives twice the component of a direction along its cube-map face's axis",
  'cube([st])c_f32': 'Gives the unscaled $1 coordinate of a direction on its cube-map face',
};

const CONVERSIONS: Rules = {
  'cvt_f32_ubyte(\\d)': 'Converts unsigned byte $1 of the source to a 32-bit float',
  'cvt_(?:floor|flr)_i32_f32': 'Converts a 32-bit float to a signed 32-bit integer, rounding down',
  'cvt_(?:nearest|rpi)_i32_f32': 'Converts a 32-bit float to the nearest signed 32-bit integer, ties upward',
  cvt_off_f32_i4: 'Converts a signed 4-bit integer to a 32-bit float, in sixteenths',
  'cvt_norm_<t>_<u>': 'Converts a <u> to a normalised <t>',
  'cvt_pk_?norm_<t>_<u>': 'Converts two <u>s to a packed pair of normalised <t>s',
  'cvt_pk(?:accum)?_u8_f32': 'Converts a 32-bit float to an unsigned byte and inserts it into a word',
  'cvt_pk_f32_<u>': 'Converts a packed pair of <u>s to two 32-bit floats',
  'cvt_pk_<t>_<u>': 'Converts two <u>s to a packed pair of <t>s',
  'cvt_sr_<t>_<u>': 'Converts a <u> to a <t>, rounding stochastically with random bits from the second source',
  'cvt_scalef32_(sr_)?<t>_<u>': (mode) => `Converts a <u> to a <t> with a power-of-two scale${stochastically(mode)}`,
  'cvt_scalef32_(sr_)?(pk|pk32|2xpk16)_<t>_<u>': (mode, packing) =>
    `Converts ${packing === 'pk' ? 'two' : 'thirty-two'} <u>s to <t>s with a power-of-two scale${stochastically(mode)}`,
};

const LANES: Rules = {
  'cmp(x?)_class_<t>': (cmpx) =>
    `Tests whether a <t> is in any of the given classes (NaN, infinity, zero and so on) and writes ${maskOf(cmpx)}`,
  'cmp(x?)_([a-z]+)_<t>': (cmpx, relation) => `Compares two <t>s and writes ${maskOf(cmpx)}: ${RELATIONS[relation]}`,
  'cndmask_<t>': "Picks the second <t> where the lane's mask bit is set, else the first",
  readlane_b32: "Copies one lane's value to an SGPR, whether or not the lane is active",
  readfirstlane_b32: "Copies the first active lane's value to an SGPR",
  writelane_b32: 'Copies a scalar to one lane of a VGPR, whether or not the lane is active',
  mbcnt_lo_u32_b32: "Counts the set bits of a mask's low word that belong to lower lanes, and adds the second source",
  mbcnt_hi_u32_b32: "Counts the set bits of a mask's high word that belong to lower lanes, and adds the second source",
  permlane16_b32: 'Gathers from any lane of the same row of 16, by selectors in two scalars',
  permlanex16_b32: 'Gathers from any lane of the neighbouring row of 16, by selectors in two scalars',
  permlane16_var_b32: 'Gathers from any lane of the same row of 16, by a selector in each lane',
  permlanex16_var_b32: 'Gathers from any lane of the neighbouring row of 16, by a selector in each lane',
  permlane64_b32: 'Exchanges the two 32-lane halves of a wave64',
  permlane16_swap_b32: "Exchanges the first register's odd rows of 16 lanes with the second's even rows",
  permlane32_swap_b32: "Exchanges the first register's upper 32 lanes with the second's lower 32",
};

const REGISTERS: Rules = {
  'swap_<t>': 'Exchanges two <t>s between registers',
  swaprel_b32: 'Exchanges two VGPRs, with M0[9:0] added to the source number and M0[25:16] to the destination',
  movrels_b32: 'Copies from the VGPR that lies M0 places after the source',
  movreld_b32: 'Copies to the VGPR that lies M0 places after the destination',
  movrelsd_b32: 'Copies between VGPRs, with M0 added to both register numbers',
  movrelsd_2_b32: 'Copies between VGPRs, with M0[9:0] added to the source number and M0[25:16] to the destination',
  'accvgpr_read(?:_b32)?': 'Copies an AGPR to a VGPR',
  'accvgpr_write(?:_b32)?': 'Copies a value to an AGPR',
  accvgpr_mov_b32: 'Copies one AGPR to another',
  pk_mov_b32: 'Fills a register pair with one word from each of two sources, chosen by op_sel',
  nop: 'Does nothing, in the vector pipeline',
  illegal: 'Raises an illegal-instruction exception',
  clrexcp: "Clears the wave's floating-point exception flags",
  pipeflush: "Flushes the vector ALU's pipeline",
  screen_partition_4se_b32: 'Looks up which of four shader engines a screen rectangle touches',
};

const PRODUCTS: Rules = {
  'dot(\\d)(c|acc)?_<t>_(\\w+)': (count, inPlace, _result, types) => {
    const addend = inPlace === '' ? 'a <t>' : 'the <t> in the destination';
    return `Adds the dot product of two ${count}-element vectors of ${describeFactors(types)} to ${addend}`;
  },
  '(mfma|mfma_scale|smfmac|wmma|swmmac)_([a-z]+\\d+)_(\\d+)x(\\d+)x(\\d+)_?(?:(\\d+)b_)?(\\w+?)(?:_1k)?':
    summarizeMatrixProduct,
  mfma_ld_scale_b32: 'Supplies the block scales of the matrix instruction that follows',
};

const INTERPOLATION: Rules = {
  interp_mov_f32: "Reads one of an attribute's three interpolation parameters from LDS",
  'interp_p1(?:0|ll|lv)?(?:_rtz)?_f(16|32)(?:_f32)?': 'Starts interpolating a $1-bit attribute: P0 + i * P10',
  'interp_p2(?:_legacy|_rtz)?_f(16|32)(?:_f32)?': 'Finishes interpolating a $1-bit attribute: adds j * P20',
};

export const summarizeVector: Summarizer = summarizer({
  ...INTEGERS,
  ...FLOATS,
  ...CONVERSIONS,
  ...LANES,
  ...REGISTERS,
  ...PRODUCTS,
  ...INTERPOLATION,
  'dual_(.*)': (name) => extend(summarizeVector(name), ', as one half of a dual-issue pair'),
  'pk_(.*)': (name) => extend(summarizeVector(name), ', for both halves of packed operands'),
  's_(.*)': (name) => extend(summarizeArithmetic(name), ', from and to SGPRs'),
  '(.*)': summarizeArithmetic,
});
