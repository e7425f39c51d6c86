/** Turns LLVM IR into assembly, with the back end alone: the IR is not optimised first. */
import { existsSync, realpathSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import type { Product } from './cache';
import { runJob } from './job';
import { CompileError } from './messages';

export interface IrCompilation {
  readonly clang: string;
  /** The file to compile. */
  readonly input: string;
  /** The file that messages are to name. Its lines are those of `input`. */
  readonly source: string;
  readonly triple: string;
  readonly processor: string;
  /** Each with its sign, as in `+wavefrontsize64`. */
  readonly features: readonly string[];
  /** As llc spells them. */
  readonly options: readonly string[];
}

export function generateAssembly(compilation: IrCompilation, extension: string): Product {
  return runBackEnd(compilation, [], extension);
}

/** The machine functions just after instruction selection, which say what each register holds on entry. */
export function generateMachineIr(compilation: IrCompilation): Product {
  return runBackEnd(compilation, ['-stop-after=finalize-isel'], '.mir');
}

function runBackEnd(compilation: IrCompilation, extraOptions: readonly string[], extension: string): Product {
  const { clang, input, source } = compilation;
  const llc = llcBeside(clang);
  const all = { ...compilation, options: [...compilation.options, ...extraOptions] };
  const args = [...(llc === undefined ? clangArguments(all) : llcArguments(all)), input];
  const restate = (messages: string): string =>
    messages.replaceAll(/^\S*llc\S*: (?:error: )?(?:\S*llc\S*: )?/gm, '').replaceAll(input, source);
  try {
    const product = runJob({ clang: llc ?? clang, args, inputs: [input], extension, includesNothing: true });
    return { ...product, messages: restate(product.messages) };
  } catch (error) {
    // What follows the report of a crash is about LLVM, and not about the file.
    if (error instanceof CompileError) error.message = restate(error.message).replace(/\nPLEASE submit.*/s, '');
    throw error;
  }
}

/** An llc elsewhere on PATH may be of a version that doesn't know the processor. */
function llcBeside(clang: string): string | undefined {
  const llc = join(dirname(realpathSync(clang)), extname(clang) === '.exe' ? 'llc.exe' : 'llc');
  return existsSync(llc) ? llc : undefined;
}

function llcArguments({ triple, processor, features, options }: IrCompilation): string[] {
  return [`-mtriple=${triple}`, `-mcpu=${processor}`, ...features.map((feature) => `-mattr=${feature}`), ...options];
}

function clangArguments({ triple, processor, features, options }: IrCompilation): string[] {
  const backEndOnly = ['-x', 'ir', '-S', '-O2', '-disable-llvm-passes', '-Wno-override-module'];
  const machine = ['-triple', triple, '-target-cpu', processor];
  const featureFlags = features.flatMap((feature) => ['-target-feature', feature]);
  const optionFlags = options.flatMap((option) => (/^-O\d$/.test(option) ? [option] : ['-mllvm', option]));
  return ['-cc1', ...backEndOnly, ...machine, ...featureFlags, ...optionFlags];
}
