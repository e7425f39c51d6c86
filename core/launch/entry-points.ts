/** The places at which a program can be started. */
import type { CodeObject, Kernel } from '../object/code-object';
import { plainName } from '../object/plain-name';
import { UsageError } from '../support/errors';
import { didYouMean } from '../support/suggest';

export interface EntryPoint extends Pick<Kernel, 'name' | 'plainName' | 'entry'> {
  /** Absent for bare code. */
  readonly kernel: Kernel | undefined;
}

interface Runnable {
  readonly path: string;
  readonly object: CodeObject;
  readonly assembly?: { readonly dialect: string };
  readonly kernels: readonly EntryPoint[];
}

const LISTED_KERNELS = 12;

/** The kernels; without any, the functions; without those, the first instruction. */
export function entryPointsOf(object: CodeObject): EntryPoint[] {
  if (object.kernels.length > 0) {
    return object.kernels.map((kernel) => ({ ...kernel, kernel }));
  }
  const functions = labelsOf(object, ['function']);
  const code = object.segments.find(({ executable, size }) => executable && size > 0);
  if (functions.length > 0 || code === undefined) return functions;
  const label = labelsOf(object, ['none']).find(({ entry }) => entry === code.address);
  return [label ?? { name: code.name, plainName: code.name, entry: code.address, kernel: undefined }];
}

/** By symbol or plain C++ name. Any label in the code may be named, and runs as bare code. */
export function chooseKernel({ path, object, assembly, kernels }: Runnable, name?: string): EntryPoint {
  // Among SP3 shaders, `main` is the one to run by convention.
  const main = kernels.filter((kernel) => kernel.name === 'main' && assembly?.dialect === 'sp3');
  const candidates = main.length > 0 ? main : kernels;
  const matches = name === undefined ? candidates : entryPointsNamed(name, kernels, object);
  const [first] = matches;
  if (first !== undefined && matches.length === 1) return first;
  if (kernels.length === 0) throw new UsageError(`${path} holds no code`);
  if (name === undefined) {
    throw new UsageError(`${path} has ${kernels.length} kernels, so name one with "kernel": ${listNames(kernels)}`);
  }
  if (first !== undefined) {
    throw new UsageError(`kernel: ${name} is the name of ${matches.length}, so give the symbol: ${listNames(matches)}`);
  }
  const names = kernels.flatMap((kernel) => [kernel.plainName, kernel.name]);
  throw new UsageError(
    `kernel: ${path} has none named ${name}${didYouMean(name, names) || `; it has ${listNames(kernels)}`}`,
  );
}

/** The plain name, unless another kernel has it too. */
export function shortestNameOf({ name, plainName }: EntryPoint, kernels: readonly EntryPoint[]): string {
  return kernels.some((other) => other.name !== name && other.plainName === plainName) ? name : plainName;
}

function entryPointsNamed(name: string, kernels: readonly EntryPoint[], object: CodeObject): readonly EntryPoint[] {
  const searches = [
    () => kernels.filter((kernel) => kernel.name === name || `${kernel.name}.kd` === name),
    () => kernels.filter((kernel) => kernel.plainName === name),
    () => labelsOf(object, ['function', 'none']).filter((label) => label.name === name || label.plainName === name),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return [];
}

function labelsOf({ symbols, segments }: CodeObject, types: readonly string[]): EntryPoint[] {
  const isInCode = (place: number): boolean =>
    segments.some(({ executable, address, size }) => executable && address <= place && place < address + size);
  return symbols
    .filter(({ type, address }) => types.includes(type) && isInCode(address))
    .map(({ name, address }) => ({ name, plainName: plainName(name), entry: address, kernel: undefined }));
}

function listNames(kernels: readonly EntryPoint[]): string {
  const names = kernels.slice(0, LISTED_KERNELS).map((kernel) => shortestNameOf(kernel, kernels));
  return [...names, ...(kernels.length > LISTED_KERNELS ? ['...'] : [])].join(', ');
}
