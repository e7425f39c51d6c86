/** Conversions between integers and floats of 16 bits and more, and the packing of their results. */
import { accumulating, type Define, type Definition, type Operation, operation } from '../definition';
import { writePacked } from '../operands/results';
import type { Step } from '../step';
import {
  b16,
  b32,
  bf16,
  type DataType,
  f16,
  f32,
  f64,
  type FloatType,
  i8,
  i16,
  i32,
  type IntType,
  overriding,
  saturate,
  u8,
  u16,
  u32,
} from '../values/data-types';
import type { Float } from '../values/float';
import { DOUBLE, Rounding } from '../values/float-format';
import { quietedIfNaN } from '../values/float-functions';
import { type Int, int, pack } from '../values/int';
import { IEEE_RULES } from '../values/mode';
import { apply, type Value } from '../values/value';

export function defineConversions(define: Define): void {
  defineSingleValues(define);
  definePairs(define);
  defineBytes(define);
}

function toFloat(result: FloatType, source: DataType<Float> | IntType): Operation {
  return operation(result, [source as DataType<Float | Int>], (value, step) => step.convert(value, result));
}

function toInteger(result: IntType, source: FloatType): Operation {
  return operation(result, [source], (value) => truncated(result, value));
}

/** Truncates and saturates; NaN gives 0. */
function truncated(type: IntType, value: Float): Int {
  const whole = type.isSigned ? value.toInt() : value.toUnsigned();
  return type.bits < 32 ? saturate(type, whole) : whole.shownAs(apply(`saturate_${type.name}`, whole));
}

/** Maps [-1, 1] or [0, 1] onto the range of a 16-bit integer. */
function normalized(type: IntType, value: Float): Int {
  const largest = type.isSigned ? 0x7fff : 0xffff;
  const scaled = value.to(DOUBLE, IEEE_RULES).mul(largest).roundToEven().toInt();
  return scaled
    .max(type.isSigned ? -largest : 0)
    .min(largest)
    .shownAs(apply(type.isSigned ? 'snorm16' : 'unorm16', value));
}

function defineSingleValues(define: Define): void {
  const both = (result: DataType, source: DataType, definition: Definition): void => {
    define(`v_cvt_${result.name}_${source.name} s_cvt_${result.name}_${source.name}`, definition);
  };
  for (const [float, integers] of [
    [f16, [i16, u16]],
    [f32, [i32, u32]],
    [f64, [i32, u32]],
  ] as const) {
    for (const integer of integers) {
      both(float, integer, toFloat(float, integer));
      both(integer, float, toInteger(integer, float));
    }
  }
  both(f16, f32, toFloat(f16, f32));
  both(f32, f64, toFloat(f32, f64));
  both(f64, f32, toFloat(f64, f32));
  define('v_cvt_f32_f16 s_cvt_f32_f16', f32, [f16], (value, step) => quietedIfNaN(step.convert(value, f32)));
  both(f32, bf16, toFloat(overriding(f32, { flushesResults: false }), bf16));
  define('v_cvt_i32_i16', i32, [i16], (value) => value);
  define('v_cvt_u32_u16', u32, [u16], (value) => value);
  define('s_cvt_hi_f32_f16', f32, [b32], (word, step) =>
    quietedIfNaN(step.convert(f16.decode(word.field(16, 16), step.rules), f32)),
  );
  define('v_cvt_floor_i32_f32 v_cvt_flr_i32_f32', i32, [f32], (value) => truncated(i32, value.floor()));
  define('v_cvt_nearest_i32_f32 v_cvt_rpi_i32_f32', i32, [f32], (value) =>
    truncated(i32, value.to(DOUBLE, IEEE_RULES).add(0.5).floor()),
  );
  define('v_cvt_off_f32_i4', f32, [b32], (bits, step) => step.convert(bits.signedField(0, 4), f32).div(16));
  for (const type of [i16, u16]) {
    define(`v_cvt_norm_${type.name}_f16`, type, [f16], (value) => normalized(type, value));
  }
}

/** Each of two sources becomes one half of the result. */
function pairwise<Result extends Value, Source extends Value>(
  result: DataType<Result>,
  source: DataType<Source>,
  convert: (value: Source, step: Step) => Result,
): Definition {
  return (step) => {
    const pair: [Result, Result] = [convert(step.read('src0', source), step), convert(step.read('src1', source), step)];
    writePacked(step, step.destination, result, pair);
  };
}

function definePairs(define: Define): void {
  const floats = (result: FloatType, rounding: Rounding): Definition => {
    const type = overriding(result, { rounding });
    return pairwise(type, f32, (value, step) => step.convert(value, type));
  };
  define('v_cvt_pk_rtz_f16_f32 v_cvt_pkrtz_f16_f32 s_cvt_pk_rtz_f16_f32', floats(f16, Rounding.towardZero));
  define('v_cvt_pk_f16_f32', floats(f16, Rounding.nearestEven));
  define('v_cvt_pk_bf16_f32', floats(bf16, Rounding.nearestEven));
  const integers = <Source extends Value>(
    names: string,
    result: IntType,
    source: DataType<Source>,
    convert: (result: IntType, value: Source) => Int,
  ): void => {
    const definition = pairwise(result, source, (value) => convert(result, value));
    define(names, definition);
  };
  integers('v_pack_b32_f16', b16, b16, (_, half) => half);
  integers('v_cvt_pk_i16_i32', i16, i32, saturate);
  integers('v_cvt_pk_u16_u32', u16, u32, saturate);
  for (const half of [i16, u16]) {
    integers(`v_cvt_pk_${half.name}_f32`, half, f32, truncated);
    for (const float of [f16, f32]) {
      const types = `${half.name}_${float.name}`;
      integers(`v_cvt_pk_norm_${types} v_cvt_pknorm_${types}`, half, float, normalized);
    }
  }
}

function defineBytes(define: Define): void {
  for (const index of [0, 1, 2, 3]) {
    define(`v_cvt_f32_ubyte${index}`, f32, [b32], (word, step) => step.convert(word.field(8 * index, 8), f32));
  }
  const insertByte = operation(b32, [f32, u32, b32], (value, index, word) => {
    const low = index.field(0, 2).mul(8);
    return word.and(int(0xff).shl(low).not()).or(truncated(u8, value.roundToEven()).shl(low));
  });
  define('v_cvt_pk_u8_f32', insertByte);
  define('v_cvt_pkaccum_u8_f32', accumulating(insertByte));
  define('v_sat_pk_u8_i16', (step) => {
    const word = step.read('src0', b32);
    const bytes = pack(8, [saturate(u8, word.signedField(0, 16)), saturate(u8, word.signedField(16, 16))]);
    step.write(step.context.target.features.has('registerHalves') ? b16 : b32, bytes);
  });
  for (const type of [i8, u8]) {
    define(`v_ashr_pk_${type.name}_i32`, b16, [i32, i32, u32], (a, b, count) =>
      pack(8, [saturate(type, a.shr(count)), saturate(type, b.shr(count))]),
    );
  }
}
