/** Learns what each operand of a specimen accepts, by offering LLVM one thing after another in its place. */
import type { ConstantType } from '../../core/isa/constants';
import { type Field, readField } from '../../core/isa/formats/field';
import type { ImmediateNotation } from '../../core/isa/instruction';
import { LITERAL_CODE } from '../../core/isa/operand-codes';
import {
  assembleLine,
  changed,
  disassembleLine,
  INLINE_ONE_CODE,
  PROBE_LITERAL,
  roundTrip,
  type Specimen,
} from './specimen';

export interface OperandFacts {
  /** A field's name, or `vcc` or `literal` for operands that have none. */
  readonly field: string;
  readonly count: number;
  readonly wave64Count: number;
  /** In the letters of core/isa/tables/signature.ts. */
  readonly accepts: string;
  readonly notation?: ImmediateNotation;
  /** What LLVM takes a constant to be. It can't tell `f32` from `b32`, so both are `b32` here. */
  readonly constants?: ConstantType;
}

const INLINE_ONE_POINT_ZERO = 242;
const WIDE_LITERAL = 0x1234_5678;
const SCC_CODE = 253;
const LDS_DIRECT_CODE = 254;

/** These errors come from rules about the whole instruction, so the operand itself was accepted. */
const RULE_BROKEN = /constant bus|one unique literal/;

const NOTATIONS: readonly (readonly [RegExp, ImmediateNotation])[] = [
  [/^hwreg/, 'hwreg'],
  [/^sendmsg/, 'sendmsg'],
  [/^(vm|exp|lgkm)cnt/, 'waitcnt'],
  [/^depctr/, 'depctr'],
  [/^instid/, 'delay'],
  [/^UC_VERSION/, 'version'],
  [/^gpr_idx/, 'gprIndexMode'],
  [/^attr/, 'attribute'],
  [/^p[12]?0$/, 'parameter'],
  [/^(mrt|pos)/, 'exportTarget'],
];

/** Values that make each symbolic operand show its names. */
const TELLING_VALUES = [1, 4, 0x80, 0xfffe];

export async function operandFacts(specimen: Specimen, inWave64: readonly string[]): Promise<OperandFacts[]> {
  const operands = await Promise.all(
    specimen.line.operands.map(async (text, index): Promise<OperandFacts> => {
      const field = specimen.fields[index];
      const counts = { count: registerCount(text), wave64Count: registerCount(inWave64[index] ?? text) };
      if (field === undefined) return { ...counts, ...(await fieldlessFacts(specimen, index, text)) };
      const isConstantSource = field.name === 'ssrc0' && text === '1';
      if (!isConstantSource && !/^\[?[vsa][[\d]|^null$/.test(text)) {
        return { ...counts, field: field.name, accepts: '', notation: await notationOf(specimen, index, field) };
      }
      const accepts = await acceptedBy(specimen, index, field, counts.count);
      const constants = accepts.includes('i') ? await constantType(specimen, index, field, counts.count) : undefined;
      return { ...counts, field: field.name, accepts, constants };
    }),
  );
  // One bit moves both the data and the result of an atomic to AGPRs, though LLVM lacks a few of those forms.
  const hasAgprData = operands.some(({ field, accepts }) => field === 'data' && accepts === 'va');
  return operands.map((operand) => (hasAgprData && operand.field === 'vdst' ? { ...operand, accepts: 'va' } : operand));
}

function registerCount(text: string): number {
  const [, first, last] = /^[vsa]\[(\d+):(\d+)]/.exec(text) ?? [];
  return first === undefined ? 1 : Number(last) - Number(first) + 1;
}

function offer(specimen: Specimen, index: number, text: string): Promise<readonly number[] | string> {
  return assembleLine(specimen, { ...specimen.line, operands: specimen.line.operands.with(index, text) });
}

async function isAccepted(specimen: Specimen, index: number, text: string): Promise<boolean> {
  const result = await offer(specimen, index, text);
  return typeof result !== 'string' || RULE_BROKEN.test(result);
}

async function keepsWideLiteral(specimen: Specimen, index: number): Promise<boolean> {
  const result = await offer(specimen, index, String(WIDE_LITERAL));
  return typeof result === 'string' ? RULE_BROKEN.test(result) : result.at(-1) === WIDE_LITERAL;
}

async function fieldlessFacts(
  specimen: Specimen,
  index: number,
  text: string,
): Promise<Pick<OperandFacts, 'field' | 'accepts' | 'constants'>> {
  const { line, format } = specimen;
  if (text.startsWith('vcc')) {
    const operands = line.operands.filter((operand) => !operand.startsWith('vcc'));
    const isOptional = typeof (await assembleLine(specimen, { ...line, operands })) !== 'string';
    return { field: 'vcc', accepts: isOptional ? 's?' : 's' };
  }
  if (text === 'off') return { field: format.fields.has('addr') ? 'addr' : 'vaddr', accepts: 'v' };
  if (Number(text) !== PROBE_LITERAL) throw new Error(`no field of ${format.name} holds ${text} in ${line.name}`);
  return { field: 'literal', accepts: 'l', constants: (await keepsWideLiteral(specimen, index)) ? 'b32' : 'f16' };
}

async function notationOf(specimen: Specimen, index: number, field: Field): Promise<ImmediateNotation> {
  const lines = await Promise.all(
    TELLING_VALUES.map((value) => disassembleLine(specimen, changed(specimen.words, field, value))),
  );
  const texts = lines.map((line) => line?.operands[index] ?? '');
  const symbolic = NOTATIONS.find(([pattern]) => texts.some((text) => pattern.test(text)));
  if (symbolic !== undefined) return symbolic[1];
  if (field.name === 'offset') return 'offset';
  if (texts[0] === '0x1') return (await isAccepted(specimen, index, '-1')) ? 'hex' : 'unsignedHex';
  if (texts.at(-1) !== '65534') return 'number';
  return (await isAccepted(specimen, index, 'label')) ? 'branch' : 'optionalNumber';
}

async function acceptedBy(specimen: Specimen, index: number, field: Field, count: number): Promise<string> {
  const text = specimen.line.operands[index] ?? '';
  const { fields } = specimen.format;
  const holdsOnlyVectors = /^\[?[va]/.test(text) && field.width < 9 && !fields.has(`${field.name}.scalar`);
  const letters = await Promise.all([
    vectorFiles(specimen, index, field),
    holdsOnlyVectors ? '' : scalarClasses(specimen, index, field, count),
    fields.has(`${field.name}.neg`) ? sourceModifiers(specimen, index, text) : '',
  ]);
  return letters.join('') + (/\.[lh]$/.test(text) ? 'H' : '');
}

async function scalarClasses(specimen: Specimen, index: number, field: Field, count: number): Promise<string> {
  const offers: [letter: string, text: string, code?: number][] = [
    ['s', count === 1 ? 's16' : `s[16:${15 + count}]`],
    ['m', 'm0'],
    ['x', count === 1 ? 'exec_lo' : 'exec'],
    ['n', 'null'],
    // LLVM takes these in some places where it then encodes something else.
    ['r', 'src_scc', SCC_CODE],
    ['d', 'src_lds_direct', LDS_DIRECT_CODE],
    ['i', '1', INLINE_ONE_CODE],
  ];
  // LLVM takes a few literals beside DPP, and then leaves them out of the code.
  if (specimen.format.extension === undefined) offers.push(['l', String(PROBE_LITERAL), LITERAL_CODE]);
  const variants = await variantsOf(specimen, index);
  const letters = offers.map(async ([letter, text, code]) => {
    const results = await Promise.all(variants.map((variant) => offer(variant.specimen, variant.index, text)));
    const isKept = (words: readonly number[]): boolean => code === undefined || readField(field, words) === code;
    return results.some((result) => (typeof result === 'string' ? RULE_BROKEN.test(result) : isKept(result)))
      ? letter
      : '';
  });
  return (await Promise.all(letters)).join('');
}

async function sourceModifiers(specimen: Specimen, index: number, text: string): Promise<string> {
  const letters = Object.entries({ N: `-${text}`, A: `|${text}|`, S: `sext(${text})` }).map(
    async ([letter, offered]) => {
      const words = await offer(specimen, index, offered);
      return typeof words !== 'string' && words.join() !== specimen.words.join() ? letter : '';
    },
  );
  return (await Promise.all(letters)).join('');
}

/** Several operands may share one bit for "AGPR", so this goes through the disassembler, which changes them all. */
async function vectorFiles(specimen: Specimen, index: number, field: Field): Promise<string> {
  const texts = [specimen.line.operands[index]];
  const selector = specimen.format.fields.get(`${field.name}.acc`);
  if (selector !== undefined) {
    for (const variant of await variantsOf(specimen, index)) {
      const flipped = changed(variant.specimen.words, selector, readField(selector, specimen.words) ^ 1);
      const line = await roundTrip(specimen, flipped, selector);
      if (line?.operands.length === variant.specimen.line.operands.length) texts.push(line.operands[variant.index]);
    }
  }
  return ['v', 'a'].filter((file) => texts.some((text) => text?.replace('[', '')[0] === file)).join('');
}

/** A flat instruction loses its destination with `lds` or without `glc`, and then LLVM may allow more elsewhere. */
async function variantsOf(specimen: Specimen, index: number): Promise<{ specimen: Specimen; index: number }[]> {
  const variants = [{ specimen, index }];
  const { fields } = specimen.format;
  for (const field of fields.has('seg') && index > 0 ? [fields.get('lds'), fields.get('glc')] : []) {
    if (field === undefined) continue;
    const words = changed(specimen.words, field, readField(field, specimen.words) ^ 1);
    const line = await roundTrip(specimen, words, field);
    if (line?.operands.length !== specimen.line.operands.length - 1) continue;
    variants.push({ specimen: { ...specimen, words, line }, index: index - 1 });
  }
  return variants;
}

/** The bit pattern that LLVM turns into the inline constant 1.0 gives the type away. */
async function constantType(specimen: Specimen, index: number, field: Field, count: number): Promise<ConstantType> {
  const isOne = async (bits: string): Promise<boolean> => {
    const words = await offer(specimen, index, bits);
    return typeof words !== 'string' && readField(field, words) === INLINE_ONE_POINT_ZERO;
  };
  const [isDouble, isSingle, isHalf, isBrain, takesWord, takesFraction] = await Promise.all([
    isOne('0x3ff0000000000000'),
    isOne('0x3f800000'),
    isOne('0x3c00'),
    isOne('0x3f80'),
    keepsWideLiteral(specimen, index),
    isAccepted(specimen, index, '1.5'),
  ]);
  if (isDouble) return takesFraction ? 'f64' : 'b64';
  if (isHalf) return takesWord ? 'pk_f16' : 'f16';
  if (isBrain) return takesWord ? 'pk_bf16' : 'bf16';
  if (isSingle) return count === 2 ? 'pk_b32' : 'b32';
  return takesWord ? 'twice_f16' : 'b16';
}
