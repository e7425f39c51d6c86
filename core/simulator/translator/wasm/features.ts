import { f32x4, f64x2, i32, i32x4 } from './instructions';
import { ModuleBuilder } from './module';
import { enableRelaxedSimd } from './relaxed-simd-flag';

let probed: boolean | undefined;

/** Whether this host has relaxed SIMD and rounds its multiply-add only once. */
export function hasFusedMultiplyAdd(): boolean {
  probed ??= probe();
  return probed;
}

function probe(): boolean {
  const module = new ModuleBuilder();
  const main = module.function('main', ['i32'], (locals) => {
    // (1 + x)(1 - x) - 1 is -x² if fused, and 0 if the product is rounded first.
    const checks = ([f32x4, f64x2] as const)
      .map((shape) => ({ shape, inputs: [0, 1, 2, 3].map(() => locals.parameter(shape === f32x4 ? 'f32' : 'f64')) }))
      .map(({ shape, inputs }) => {
        const vectors = inputs.map((input) => shape.splat(input.get));
        return shape.eq(shape.fma(...vectors.slice(0, 3)), ...vectors.slice(3));
      });
    return i32.and(...checks.map((check) => i32x4.extractLane(check, 0)));
  });
  enableRelaxedSimd();
  if (!WebAssembly.validate(module.encode(main))) return false;
  const memory = new WebAssembly.Memory({ initial: 0, maximum: 0, shared: true });
  const inputs = (x: number): number[] => [1 + x, 1 - x, -1, -x * x];
  const isFused = module.instantiate<(...inputs: number[]) => number>(main, memory);
  return isFused(...inputs(2 ** -13), ...inputs(2 ** -30)) !== 0;
}
