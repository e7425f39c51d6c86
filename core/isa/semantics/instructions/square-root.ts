/** The idiom for a correctly rounded f64 square root: `rsq`, Newton-Raphson steps, and an `ldexp` to scale back. */
import type { Primitive } from '../primitive';
import type { Float } from '../values/float';
import { DOUBLE } from '../values/float-format';
import { reciprocal } from '../values/float-functions';
import { isPlainIeee } from '../values/mode';

/** Compilers scale smaller inputs up, since the steps would lose bits to underflow. */
const SMALLEST_INPUT = 2 ** -767;

/** The last step is `fma(fma(-root, root, input), half, root)`. */
const INPUT_PATH = [0, 2];

/** The same value. If it is the end of those steps, the host's own square root may stand in for them. */
export function recognisingRoot(value: Float): Float {
  if (value.format !== DOUBLE || !isPlainIeee(value.rules)) return value;
  const asFloat = (input: Primitive): Float => value.derive(input, 'input');
  const quick = (input: Float): Float =>
    input.sqrt().except(input.ge(SMALLEST_INPUT).and(input.lt(Infinity)).not(), value);
  const shortcut: Primitive = {
    op: 'shortcut',
    type: 'f64',
    general: value.primitive,
    given: value.primitive,
    inputPath: INPUT_PATH,
    usual: (input) => usualRoot(asFloat(input)).primitive,
    quick: (input) => quick(asFloat(input)).primitive,
  };
  return value.derive(shortcut, value.formula);
}

function usualRoot(input: Float): Float {
  const inverse = reciprocal(input.sqrt());
  const [roughRoot, roughHalf] = [input.mul(inverse), inverse.mul(0.5)];
  const error = roughHalf.neg().fma(roughRoot, input.constant(0.5));
  const half = roughHalf.fma(error, roughHalf);
  const refined = (root: Float): Float => root.neg().fma(root, input).fma(half, root);
  return refined(refined(roughRoot.fma(error, roughRoot)));
}
