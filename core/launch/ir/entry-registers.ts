/**
 * The entry state of kernels outside HSA. Their assembly records only how many user SGPRs there are, and under PAL
 * only for one kernel, but llc's machine IR says what each register holds.
 */
import type { Assembly } from '../../assembler/assembly';
import { FIRST_AGPR } from '../../isa/registers';
import type { CodeObject, Kernel } from '../../object/code-object';
import { type KernelDescriptor, USER_SGPR_SIZES, type UserSgpr } from '../../object/descriptor';
import { plainName } from '../../object/plain-name';
import { signaturesOf } from './signatures';

/** By their names in `argumentInfo`, in hardware's order. */
const USER_SGPRS: readonly (readonly [string, UserSgpr])[] = [
  ['privateSegmentBuffer', 'private_segment_buffer'],
  ['dispatchPtr', 'dispatch_ptr'],
  ['queuePtr', 'queue_ptr'],
  ['kernargSegmentPtr', 'kernarg_segment_ptr'],
  ['dispatchID', 'dispatch_id'],
  ['flatScratchInit', 'flat_scratch_init'],
  ['privateSegmentSize', 'private_segment_size'],
];

export function withEntryRegisters(object: CodeObject, assembly: Assembly, machineIr: string): CodeObject {
  const [module = '', ...functions] = machineIr.split(/^name: +/m);
  const signatures = signaturesOf(module);
  const described = new Map<string, Kernel>(object.kernels.map((kernel) => [kernel.name, kernel]));
  for (const text of functions) {
    const name = /^'?([^'\r\n]*)/.exec(text)?.[1] ?? '';
    const kernel = signatures.has(name) && (described.get(name) ?? unrecordedKernel(name, text, object, assembly));
    if (kernel) described.set(name, { ...kernel, descriptor: withArgumentInfo(kernel.descriptor, text) });
  }
  return { ...object, kernels: [...described.values()].sort((left, right) => left.entry - right.entry) };
}

function withArgumentInfo(descriptor: KernelDescriptor, text: string): KernelDescriptor {
  const has = (key: string): boolean => new RegExp(`^ +${key}: +\\{`, 'm').test(text);
  const systemSgpr = /^ +(?:workGroupID.|privateSegmentWaveByteOffset): +\{ reg: '\$sgpr(\d+)/m.exec(text)?.[1];
  const userSgprs = USER_SGPRS.filter(([key]) => has(key)).map(([, name]) => name);
  const listed = userSgprs.reduce((count, name) => count + USER_SGPR_SIZES[name], 0);
  return {
    ...descriptor,
    userSgprs,
    // Some targets pad them, so the first register that hardware fills after them tells their number.
    userSgprCount: systemSgpr === undefined ? Math.max(listed, descriptor.userSgprCount) : Number(systemSgpr),
    workgroupIds: [has('workGroupIDX'), has('workGroupIDY'), has('workGroupIDZ')],
    workItemIds: has('workItemIDZ') ? 3 : has('workItemIDY') ? 2 : 1,
  };
}

/** It takes the modes of the kernel that PAL's metadata describes, and may use any register. */
function unrecordedKernel(name: string, text: string, object: CodeObject, assembly: Assembly): Kernel | undefined {
  const entry = object.symbols.find((symbol) => symbol.name === name)?.address;
  const model = object.kernels[0]?.descriptor;
  if (entry === undefined || model === undefined) return undefined;
  const scratch = [name, `.L${name}`].map((prefix) => assembly.symbols.get(`${prefix}.private_seg_size`)?.value);
  const descriptor: KernelDescriptor = {
    ...model,
    vgprs: FIRST_AGPR,
    sgprs: undefined,
    groupSegmentSize: Number(/^ +ldsSize: +(\d+)/m.exec(text)?.[1] ?? 0),
    privateSegmentSize: Number(scratch.find((size) => size !== undefined) ?? model.privateSegmentSize),
  };
  return { name, plainName: plainName(name), entry, descriptorAddress: undefined, descriptor, metadata: undefined };
}
