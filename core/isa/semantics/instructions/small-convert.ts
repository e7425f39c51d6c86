/** Conversions to and from floats of eight bits and fewer: plain, scaled and stochastic. */
import type { OperandRole } from '../../instruction';
import type { Define } from '../definition';
import { sdwaField } from '../operands/sdwa';
import { isHighHalf, withSignModifiers } from '../operands/sources';
import type { Step } from '../step';
import { b16, b32, bf16, type FloatType, f16, f32, overriding, u32 } from '../values/data-types';
import type { Float } from '../values/float';
import { Rounding, SINGLE } from '../values/float-format';
import { ldexp } from '../values/float-functions';
import { type Int, int } from '../values/int';
import { nextRandom } from '../values/int-functions';
import { IEEE_RULES, isModeBitSet, ModeField } from '../values/mode';
import { elementOf, packElements } from '../values/packed-bits';
import { narrowSmall, SMALL_FORMAT_NAMES, type SmallFormatName, smallFormat, widenSmall } from '../values/small-floats';
import { apply, type Formula } from '../values/value';

/** What a conversion to a small format reads. */
interface Inputs {
  readonly values: readonly Float[];
  /** The operand with the random bits, if rounding is stochastic. */
  readonly random?: OperandRole;
  readonly scale?: OperandRole;
}

const NAN_EXPONENT = 0xff;
/** The pseudo-code spells out this many elements. */
const SHOWN_ELEMENTS = 2;

export function defineSmallConversions(define: Define): void {
  for (const name of ['fp8', 'bf8'] as const) defineUnscaled(define, name);
  for (const name of SMALL_FORMAT_NAMES) {
    for (const type of [f32, f16, bf16]) defineScaled(define, name, type);
  }
  for (const type of [f16, bf16]) {
    define(`v_cvt_sr_${type.name}_f32`, (step) => {
      const [value, random] = [step.read('src0', f32), step.read('src1', u32)];
      const bits = (saturates: boolean): Int => narrowSmall(value, type.format, { saturates, random });
      // Unlike the smaller formats, these keep an infinity even where they saturate.
      step.write(b16, saturatesOverflow(step) ? value.isFinite().choose(bits(true), bits(false)) : bits(false));
    });
  }
}

function defineUnscaled(define: Define, name: SmallFormatName): void {
  define(`v_cvt_f32_${name}`, (step) => {
    const byte = unscaledSource(step, 8, step.modifier('byte_sel'));
    writeWide(step, f32, widened(step, name, [byte], byte.formula, 1));
  });
  define(`v_cvt_pk_f32_${name}`, (step) => {
    const pair = unscaledSource(step, 16, Number(isHighHalf(step, 'src0')));
    writeWide(step, f32, widened(step, name, [pair], pair.formula, 2));
  });
  define(`v_cvt_pk_${name}_f32`, (step) => {
    writeSmall(step, name, { values: [step.read('src0', f32), step.read('src1', f32)] });
  });
  define(`v_cvt_sr_${name}_f32`, (step) => {
    writeSmall(step, name, { values: [step.read('src0', f32)], random: 'src1' });
  });
}

function defineScaled(define: Define, name: SmallFormatName, type: FloatType): void {
  const [toSmall, toWide] = [`${name}_${type.name}`, `${type.name}_${name}`];
  const twoSources = (step: Step): Float[] => [step.read('src0', type), step.read('src1', type)];
  for (const [form, count] of [
    ['', 1],
    ['pk_', 2],
    ['pk32_', 32],
  ] as const) {
    define(`v_cvt_scalef32_${form}${toWide}`, (step) => scaleUp(step, name, type, count));
    define(`v_cvt_scalef32_sr_${form}${toSmall}`, (step) => {
      writeSmall(step, name, { values: readWide(step, 'src0', type, count), random: 'src1', scale: 'src2' });
    });
    define(`v_cvt_scalef32_${form}${toSmall}`, (step) => {
      const hasTwoSources = step.has('src2');
      const values = hasTwoSources ? twoSources(step) : readWide(step, 'src0', type, count);
      writeSmall(step, name, { values, scale: hasTwoSources ? 'src2' : 'src1' });
    });
  }
  define(`v_cvt_scalef32_2xpk16_${toSmall}`, (step) => {
    const [even, odd] = [readWide(step, 'src0', type, 16), readWide(step, 'src1', type, 16)];
    const values = even.flatMap((value, index) => [value, ...odd.slice(index, index + 1)]);
    writeSmall(step, name, { values, scale: 'src2' });
  });
}

/** CDNA picks the part of the source with SDWA, and ignores SDWA's other fields. */
function unscaledSource(step: Step, width: number, selected: number): Int {
  if (step.instruction.extension !== 'sdwa') return partOfSource(step, selected * width, width);
  const low = sdwaField(step.instruction, 'src0')?.low ?? 0;
  return step.read('src0', b32).shownAs(apply('[]', 'src0', low + width - 1, low));
}

function partOfSource(step: Step, low: number, width: number): Int {
  return step.read('src0', b32).shownAs('src0').field(low, width);
}

function scaleUp(step: Step, name: SmallFormatName, type: FloatType, count: number): void {
  const width = count * smallFormat(name, step.context.target).bits;
  const words = width < 32 ? [partOfSource(step, (step.modifier('op_sel') * width) % 32, width)] : step.words('src0');
  const scale = readScale(step, 'src1');
  const values = widened(step, name, words, words[0]?.formula ?? 'src0', count).map((value) => scale(value, '*'));
  writeWide(step, overriding(type, { rounding: Rounding.nearestEven }), values);
}

function widened(step: Step, name: SmallFormatName, words: readonly Int[], source: Formula, count: number): Float[] {
  const format = smallFormat(name, step.context.target);
  return Array.from({ length: count }, (_, index) => {
    const value = widenSmall(elementOf(words, format.bits, index).shownAs(source), format);
    return count === 1 ? value : value.shownAs(apply('[]', value, index));
  });
}

/** Only the exponent of a scale counts. */
function readScale(step: Step, role: OperandRole): (value: Float, operator: '*' | '/') => Float {
  const biased = step.read(role, u32).field(SINGLE.fractionBits, 8);
  const exponent = biased.signed.sub(SINGLE.bias);
  step.lines.push({ target: 'scale', formula: `2 ** (${role}[30:23] - ${SINGLE.bias})` });
  return (value, operator) => {
    const scaled = ldexp(value.to(SINGLE, IEEE_RULES), operator === '*' ? exponent : exponent.neg());
    return scaled.except(biased.eq(NAN_EXPONENT), scaled.defaultNaN).shownAs(apply(operator, value, 'scale'));
  };
}

function readWide(step: Step, role: OperandRole, type: FloatType, count: number): Float[] {
  if (count === 1) return [step.read(role, type)];
  // A constant fills every word.
  const words = step.registerCount(role) > 1 ? step.words(role) : [step.read(role, b32), step.read(role, b32)];
  const { abs, neg } = step.operand(role);
  return Array.from({ length: count }, (_, index) => {
    const value = type.decode(elementOf(words, type.bits, index).shownAs(`${role}.${type.name}[${index}]`), step.rules);
    return withSignModifiers(value, type, abs, neg);
  });
}

function writeWide(step: Step, type: FloatType, values: readonly Float[]): void {
  const elements = values.map((value) => type.encode(value.to(type.format, type.rules(step.rules))));
  writeElements(step, type.name, type.bits, elements);
}

function writeSmall(step: Step, name: SmallFormatName, inputs: Inputs): void {
  const format = smallFormat(name, step.context.target);
  const scale = inputs.scale && readScale(step, inputs.scale);
  const saturates = saturatesOverflow(step);
  let random = inputs.random && step.read(inputs.random, u32);
  const elements = inputs.values.map((value) => {
    const bits = narrowSmall(scale?.(value, '/') ?? value, format, { saturates, random });
    random &&= nextRandom(random).shownAs(apply('v_prng_b32', random));
    return bits;
  });
  writeElements(step, name, format.bits, elements);
}

/** What fills less than a register goes in the byte or the half that the modifiers select. */
function writeElements(step: Step, typeName: string, elementBits: number, elements: readonly Int[]): void {
  const width = elements.length * elementBits;
  const words = packElements(elementBits, elements);
  let target = `vdst.${typeName}`;
  if (width >= 32) {
    step.setWords('vdst', words);
  } else {
    const byte = step.modifier('byte_sel') | (step.modifier('op_sel') >> 2);
    const low = width * (width === 8 ? byte : Number(isHighHalf(step, 'vdst')));
    step.setField('vdst', 0, low, width, words[0] ?? int(0));
    target = `vdst[${low + width - 1}:${low}].${typeName}`;
  }
  for (const [index, element] of elements.slice(0, SHOWN_ELEMENTS).entries()) {
    step.show(elements.length > 1 ? `${target}[${index}]` : target, element);
  }
  if (elements.length > SHOWN_ELEMENTS) step.say(`// and so on, for ${elements.length} elements`);
}

function saturatesOverflow({ context }: Step): boolean {
  return isModeBitSet(context.mode, ModeField.halfOverflow);
}
