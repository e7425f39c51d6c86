/** Launches that give little more than a program. */
import { draftLaunch, needsDraft } from '../launch/draft';
import { type EntryPoint, shortestNameOf } from '../launch/entry-points';
import type { Program } from '../launch/program';
import type { Launch } from '../launch/schema';

export interface KernelChoice {
  readonly name: string;
  /** Says which one runs and why. */
  readonly explanation: string;
}

export function completeLaunch(launch: Launch, program: Program, choice: KernelChoice | undefined): Launch {
  const named = choice ? { ...launch, kernel: choice.name } : launch;
  return needsDraft(named) ? draftLaunch(named, program) : named;
}

export function describeDraft({ grid = [], block = [], buffers = {}, args = [], registers = {} }: Launch): string {
  const sizes = Object.entries(buffers).map(([name, { type, count }]) => `${name} ${type}[${count}]`);
  const values = args.map((argument) =>
    typeof argument === 'string' ? argument : Object.entries(argument).flat().join(' '),
  );
  const settings = Object.entries(registers).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
  const lists = Object.entries({ buffers: sizes, args: values, registers: settings }).filter(
    ([, list]) => list.length > 0,
  );
  return [
    `The launch gives no arguments, so one is drafted, with grid [${grid.join(', ')}] and block [${block.join(', ')}].`,
    ...lists.map(([key, list]) => `  ${key}: ${list.join(', ')}`),
  ].join('\n');
}

/** `breakpoints` are addresses in the code object. Where the two disagree, a breakpoint counts more than the cursor. */
export function guessKernel(
  program: Program,
  breakpoints: readonly number[],
  cursorLine?: number,
): KernelChoice | undefined {
  const { kernels } = program;
  const [first] = kernels;
  if (!first || kernels.length === 1) return undefined;
  const holders = kernels.filter((kernel) => breakpoints.some((address) => holds(program, kernel, address)));
  const atCursor = cursorLine === undefined ? undefined : kernelAtLine(program, cursorLine);
  const holder = atCursor && holders.includes(atCursor) ? atCursor : holders[0];
  const name = shortestNameOf(holder ?? atCursor ?? first, kernels);
  const reason = holder ? 'holds a breakpoint' : atCursor ? 'is at the cursor' : 'is the first';
  return {
    name,
    explanation: `Of ${kernels.length} kernels, ${name} runs, because it ${reason}. "kernel" chooses another.`,
  };
}

/** A kernel's code is taken to reach up to the next function. */
function holds({ object, kernels }: Program, { entry }: EntryPoint, address: number): boolean {
  const isBetween = (start: number): boolean => entry < start && start <= address;
  return (
    entry <= address &&
    !kernels.some((other) => isBetween(other.entry)) &&
    !object.symbols.some((symbol) => symbol.type === 'function' && isBetween(symbol.address))
  );
}

/** The last one that starts above the line, so that its descriptor and the comments after it count too. */
function kernelAtLine({ assembly, kernels, path }: Program, line: number): EntryPoint | undefined {
  const starts = (assembly?.functions ?? []).filter(({ range }) => range.file === path && range.line <= line);
  const candidates = starts.toSorted((left, right) => left.range.line - right.range.line);
  return candidates.flatMap(({ address }) => kernels.find(({ entry }) => entry === address) ?? []).at(-1);
}
