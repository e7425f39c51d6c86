/** Makes up a launch under which a typical kernel does some work without a fault. */
import { HIDDEN_ARGUMENT_BYTES } from '../simulator/entry/kernarg';
import { volume } from '../simulator/request';
import { explicitArgumentsOf } from './arguments';
import { ELEMENT_TYPES, type ElementTypeName } from './data/element-types';
import { chooseKernel, type EntryPoint, shortestNameOf } from './entry-points';
import { type Parameter, type ParameterType, parameterTypesOf } from './parameter-types';
import { toDimensions } from './prepare';
import type { Program } from './program';
import type { Argument, BufferSettings, Launch } from './schema';
import { takesRegisters } from './setup';

const WORKGROUPS = 4;
const WORK_ITEMS = 64;

/** Room for a square matrix as wide as the grid, twice over. */
const LEAST_ELEMENTS = 1 << 17;
const MOST_ELEMENTS = 1 << 24;
const STRUCT_BYTES = 16;
const LDS_BYTES = 4096;

/** For integers that are not taken for the size of the problem. */
const SMALL_INTEGER = 16;
const SIZE_NAME = /^(n|num\w*|\w*(count|size|len|length|elements))$/i;

/** Where nothing says how many arguments there are. */
const ASSUMED_POINTERS = 4;

const UNSIGNED_BY_SIZE: Readonly<Record<number, ElementTypeName>> = { 1: 'u8', 2: 'u16', 4: 'u32', 8: 'u64' };

/** Whether the launch gives the kernel nothing to work on. */
export function needsDraft({ args, buffers, registers }: Launch): boolean {
  return args === undefined && buffers === undefined && registers === undefined;
}

/** Keeps what the launch says, and adds the rest. */
export function draftLaunch(launch: Launch, program: Program): Launch {
  const entryPoint = chooseKernel(program, launch.kernel);
  const metadata = entryPoint.kernel?.metadata;
  const usualBlock = metadata?.requiredWorkgroupSize ?? [
    Math.min(WORK_ITEMS, metadata?.maxFlatWorkgroupSize || WORK_ITEMS),
  ];
  const { grid = [WORKGROUPS], block = [...usualBlock] } = launch;
  const workItems = volume(toDimensions(grid)) * volume(toDimensions(block));
  const kernel = launch.kernel === undefined ? {} : { kernel: shortestNameOf(entryPoint, program.kernels) };
  const inputs = takesRegisters(program, entryPoint)
    ? { buffers: { memory: draftBuffer('other', workItems) }, registers: { 's[0:1]': '&memory' } }
    : draftArguments(parametersOf(program, entryPoint), workItems);
  return { ...launch, ...kernel, grid, block, ...inputs };
}

function parametersOf({ object, signatures }: Program, entryPoint: EntryPoint): readonly Parameter[] {
  const written = signatures?.get(entryPoint.name);
  if (written !== undefined) return written;
  const declared = explicitArgumentsOf(entryPoint);
  if (declared !== undefined) {
    const types = parameterTypesOf(entryPoint.name, declared);
    return declared.map((argument, index) => ({ ...argument, type: types[index] }));
  }
  const total = object.abi === 'hsa' ? (entryPoint.kernel?.descriptor.kernargSize ?? 0) : ASSUMED_POINTERS * 8;
  const size = total >= HIDDEN_ARGUMENT_BYTES ? total - HIDDEN_ARGUMENT_BYTES : total;
  const unknown = { name: undefined, type: undefined };
  const pointers = Array.from({ length: size >> 3 }, () => ({ ...unknown, size: 8, valueKind: 'global_buffer' }));
  return size % 8 === 0 ? pointers : [...pointers, { ...unknown, size: size % 8, valueKind: 'by_value' }];
}

function draftArguments(parameters: readonly Parameter[], workItems: number): Pick<Launch, 'buffers' | 'args'> {
  const buffers = new Map<string, BufferSettings>();
  const integers = parameters.filter(
    (parameter) => parameter.valueKind === 'by_value' && isInteger(scalarTypeOf(parameter)),
  );
  const problemSize = integers.find(({ name }) => SIZE_NAME.test(name ?? '')) ?? integers[0];

  const args = parameters.map((parameter, index): Argument => {
    const { name = '', size, valueKind } = parameter;
    if (valueKind === 'dynamic_shared_pointer') return { lds: LDS_BYTES };
    if (valueKind === 'global_buffer' && size === 8) {
      const bufferName = /^[A-Za-z_]\w*$/.test(name) && !buffers.has(name) ? name : `arg${index}`;
      buffers.set(bufferName, draftBuffer(parameter.type, workItems));
      return `&${bufferName}`;
    }
    const type = valueKind === 'by_value' ? scalarTypeOf(parameter) : undefined;
    if (type === undefined) return { bytes: '00'.repeat(size) };
    if (!isInteger(type)) return { [type]: 2 };
    if (size === 1) return { [type]: 1 };
    return { [type]: parameter === problemSize ? Math.min(workItems, 2 ** (size * 8 - 1) - 1) : SMALL_INTEGER };
  });
  return { buffers: Object.fromEntries(buffers), args };
}

/** Small integers are harmless whether the kernel takes them for indices or for floats, and zeros for anything. */
function draftBuffer(type: ParameterType | undefined, workItems: number): BufferSettings {
  const count = Math.min(Math.max(LEAST_ELEMENTS, workItems * 4), MOST_ELEMENTS);
  return type === 'other' ? { type: 'u8', count: count * STRUCT_BYTES } : { type: type ?? 'u32', count, fill: 'iota' };
}

function scalarTypeOf({ type, size }: Parameter): ElementTypeName | undefined {
  if (type === undefined) return UNSIGNED_BY_SIZE[size];
  return type !== 'other' && ELEMENT_TYPES[type].bytes === size ? type : undefined;
}

function isInteger(type: ElementTypeName | undefined): boolean {
  return type !== undefined && ELEMENT_TYPES[type].precision === undefined;
}
