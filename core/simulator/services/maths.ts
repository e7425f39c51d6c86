/** Maths that has no instruction. Everything is computed in double precision, and a float is rounded from that. */
import { isLaneActive } from '../../isa/semantics/effect';
import type { WaveSize } from '../../isa/target';
import { besselI, besselJ, besselY } from './bessel';
import type { Service, ServiceOperand } from './calls';
import { cosPi, hypotenuse, power, remainder, remainderQuotient, root, sinPi, tanPi } from './elementary';
import { erf, erfc, erfcInverse, erfInverse, normalDistribution, scaledErfc } from './error-function';
import { gamma, logGamma } from './gamma';

type MathsFunction = (x: number, y: number) => number;

/** By the names that lanewise/maths.h uses. */
const FUNCTIONS = new Map<string, MathsFunction>(
  Object.entries<MathsFunction>({
    sin: Math.sin,
    cos: Math.cos,
    tan: Math.tan,
    asin: Math.asin,
    acos: Math.acos,
    atan: Math.atan,
    atan2: Math.atan2,
    sinh: Math.sinh,
    cosh: Math.cosh,
    tanh: Math.tanh,
    asinh: Math.asinh,
    acosh: Math.acosh,
    atanh: Math.atanh,
    sinpi: sinPi,
    cospi: cosPi,
    tanpi: tanPi,
    exp: Math.exp,
    exp2: (x) => (Number.isInteger(x) && x < -1022 ? 2 ** (x + 100) / 2 ** 100 : 2 ** x),
    exp10: (x) => (Number.isInteger(x) && Math.abs(x) < 400 ? Number(`1e${x}`) : 10 ** x),
    expm1: Math.expm1,
    log: Math.log,
    log2: Math.log2,
    log10: Math.log10,
    log1p: Math.log1p,
    pow: power,
    rootn: root,
    cbrt: Math.cbrt,
    rsqrt: (x) => 1 / Math.sqrt(x),
    hypot: hypotenuse,
    fmod: (x, y) => x % y,
    remainder,
    quotient: remainderQuotient,
    erf,
    erfc,
    erfcx: scaledErfc,
    erfinv: erfInverse,
    erfcinv: erfcInverse,
    normcdf: normalDistribution,
    normcdfinv: (x) => -Math.SQRT2 * erfcInverse(2 * x),
    tgamma: gamma,
    lgamma: logGamma,
    jn: besselJ,
    yn: besselY,
    in: besselI,
  }),
);

const words = new Uint32Array(2);
const asFloat = new Float32Array(words.buffer);
const asDouble = new Float64Array(words.buffer);

/** An operand of one register is a float, and a pair is a double. */
export function mathsService(name: string): Service | undefined {
  const compute = FUNCTIONS.get(name);
  if (compute === undefined) return undefined;
  return ([result, x, y], waveSize) => {
    if (result === undefined || x === undefined) return undefined;
    return (wave) => {
      const { vectors } = wave;
      for (let lane = 0; lane < waveSize; lane++) {
        if (!isLaneActive(wave, lane)) continue;
        const second = y === undefined ? 0 : read(vectors, y, lane, waveSize);
        write(vectors, result, lane, waveSize, compute(read(vectors, x, lane, waveSize), second));
      }
    };
  };
}

function read(vectors: Uint32Array, { register, isWide }: ServiceOperand, lane: number, waveSize: WaveSize): number {
  const index = register * waveSize + lane;
  words[0] = vectors[index] ?? 0;
  if (!isWide) return asFloat[0] ?? 0;
  words[1] = vectors[index + waveSize] ?? 0;
  return asDouble[0] ?? 0;
}

function write(vectors: Uint32Array, operand: ServiceOperand, lane: number, waveSize: WaveSize, value: number): void {
  const index = operand.register * waveSize + lane;
  // The bits of a NaN would otherwise depend on the host, and on how far V8 has optimised this code.
  const result = Number.isNaN(value) ? Number.NaN : value;
  if (operand.isWide) {
    asDouble[0] = result;
    vectors[index + waveSize] = words[1] ?? 0;
  } else {
    asFloat[0] = result;
  }
  vectors[index] = words[0] ?? 0;
}
