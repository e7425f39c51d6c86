/**
 * Random C kernels give the same bits in the simulator, in both of its modes, as on this machine's CPU.
 *
 * LANEWISE_KERNELS sets how many kernels each target gets, LANEWISE_SEED the first seed, and LANEWISE_TARGETS
 * the targets, with commas between. A test's name gives the settings that repeat it.
 *
 * The compiler can be the one at fault. Clang 22 loses an address in a nested branch with seed 2008 on gfx900, and with
 * seed 2025 it saturates a sum on the carry of a product.
 */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAIN_TARGETS, targetNamed } from '../../core/isa/targets';
import { KernelFault } from '../../core/simulator/reports';
import { compileKernel } from '../../test-support/compile-kernel';
import { MODES, runProgram } from '../../test-support/run-assembly';
import { describeWithLlvm, llvm, scratchFolder } from '../../test-support/tools';
import { COUNTERS, type RandomKernel, randomKernel } from './random-kernel';

const { LANEWISE_KERNELS = '1', LANEWISE_SEED, LANEWISE_TARGETS } = process.env;
const SALT = 11;

/** Signed overflow never happens, but inputs are read as many types, and products must not be fused. */
const C_FLAGS = [`-I${import.meta.dirname}`, '-w', '-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno'];
const HOST_FLAGS = ['-O0', '-Xclang', '-ffloat16-excess-precision=none'];
const LEVELS = ['-O2', '-O1', '-O3', '-O0'];

function hostOutput(kernel: RandomKernel) {
  const [source, program] = ['kernel.c', 'host'].map((name) => join(scratchFolder(), name));
  writeFileSync(source, kernel.source);
  llvm('clang', [...C_FLAGS, ...HOST_FLAGS, source, '-o', program, '-lm']);
  const bytes = execFileSync(program, [`${SALT}`], { input: kernel.input });
  return new BigUint64Array(Uint8Array.from(bytes).buffer);
}

function firstDifference({ columns }: RandomKernel, actual: BigUint64Array, expected: BigUint64Array) {
  // A wrong variable says more than the wrong counter that follows from it.
  const order = [...expected.keys()].map((index) => (index + COUNTERS) % expected.length);
  const index = order.find((candidate) => actual[candidate] !== expected[candidate]);
  if (index === undefined) return undefined;
  const cell = index - COUNTERS;
  const place =
    cell < 0 ? `counter ${index}` : `work-item ${Math.floor(cell / columns.length)}, ${columns[cell % columns.length]}`;
  return `${place}: 0x${actual[index].toString(16)}, but the host has 0x${expected[index].toString(16)}`;
}

/** A fault holds its whole workgroup, which the test runner would take minutes to print. */
const runBriefly: typeof runProgram = (program, settings) => {
  try {
    return runProgram(program, settings);
  } catch (error) {
    throw error instanceof KernelFault ? new Error(error.message) : error;
  }
};

describeWithLlvm('random kernels', () => {
  const count = Number(LANEWISE_KERNELS);
  const targets = LANEWISE_TARGETS?.split(',').map(targetNamed) ?? MAIN_TARGETS;
  for (const [position, target] of targets.entries()) {
    for (let number = 0; number < count; number++) {
      const seed = Number(LANEWISE_SEED ?? 1) + position * count + number;
      const waveFlags = target.features.has('wave32') && seed % 3 === 0 ? ['-mwavefrontsize64'] : [];
      const flags = [LEVELS[seed % LEVELS.length], ...waveFlags, ...(seed % 5 < 2 ? ['-S'] : [])];

      test(`LANEWISE_TARGETS=${target.name} LANEWISE_SEED=${seed} (${flags.join(' ')})`, () => {
        const kernel = randomKernel(seed);
        const expected = hostOutput(kernel);
        const program = compileKernel(kernel.source, target.name, [...C_FLAGS, ...flags]);
        for (const mode of MODES) {
          const { buffers, warnings } = runBriefly(program, {
            mode,
            grid: kernel.grid,
            block: kernel.block,
            buffers: { input: Uint8Array.from(kernel.input), output: new BigUint64Array(expected.length) },
            args: ['&input', '&output', { u32: SALT }],
          });
          expect(firstDifference(kernel, buffers.output, expected), `in the ${mode} mode`).toBeUndefined();
          expect(warnings).toEqual([]);
        }
      });
    }
  }
});
