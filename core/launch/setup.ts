/** What hardware is told to set up for an entry point, whether or not it has a descriptor. */
import { FIRST_AGPR, VECTOR_REGISTER_COUNT } from '../isa/registers';
import type { Machine } from '../isa/target';
import type { KernelDescriptor } from '../object/descriptor';
import type { DispatchRequest } from '../simulator/request';
import type { EntryPoint } from './entry-points';
import type { Program } from './program';
import type { Launch } from './schema';

type Setup = Pick<DispatchRequest, 'machine' | 'abi' | 'descriptor'>;

/** Denormals are kept, as compilers assume. */
const BARE_FLOAT_MODE = 0xf0;
const BARE_SCRATCH_BYTES = 1024;

/** Code that no runtime knows how to start gets what it needs through `registers`. */
export function takesRegisters({ assembly }: Program, { kernel }: EntryPoint): boolean {
  return kernel === undefined || assembly?.dialect === 'sp3';
}

export function machineOf({ object }: Program, { kernel }: EntryPoint): Machine {
  return {
    ...object.machine,
    sramecc: object.targetId.sramecc,
    waveSize: kernel?.descriptor.waveSize ?? object.machine.waveSize,
  };
}

export function setupOf(launch: Launch, program: Program, entryPoint: EntryPoint, hasArguments: boolean): Setup {
  const machine = machineOf(program, entryPoint);
  const stated = entryPoint.kernel?.descriptor ?? bareDescriptor(machine, launch);
  // Mesa's kernels have a header that records their user SGPRs, and take their arguments as HSA's do.
  const hasHeader = entryPoint.kernel?.descriptorAddress !== undefined;
  const abi = hasHeader && stated.userSgprs.length > 0 ? 'hsa' : program.object.abi;
  if (!takesRegisters(program, entryPoint)) return { machine, abi, descriptor: stated };

  const descriptor: KernelDescriptor = {
    ...stated,
    // Such code leaves the size of LDS to its launcher.
    groupSegmentSize:
      stated.groupSegmentSize || (launch.sharedMemory === undefined ? machine.target.limits.ldsBytes : 0),
    userSgprs: hasArguments ? ['kernarg_segment_ptr'] : [],
    userSgprCount: Math.max(stated.userSgprCount, hasArguments ? 2 : 0),
  };
  return { machine, abi: 'hsa', descriptor };
}

function bareDescriptor({ target, waveSize }: Machine, launch: Launch): KernelDescriptor {
  const isUnified = target.features.has('unifiedVectorFile');
  const hasIeeeMode = target.generation !== 'gfx12';
  return {
    groupSegmentSize: 0,
    privateSegmentSize: launch.stackSize ?? BARE_SCRATCH_BYTES,
    kernargSize: 0,
    waveSize,
    vgprs: isUnified ? VECTOR_REGISTER_COUNT : FIRST_AGPR,
    sgprs: undefined,
    accumOffset: isUnified ? FIRST_AGPR : undefined,
    userSgprCount: 0,
    userSgprs: [],
    kernargPreloadLength: 0,
    kernargPreloadOffset: 0,
    enablePrivateSegment: true,
    workgroupIds: [false, false, false],
    workgroupInfo: false,
    workItemIds: 3,
    floatMode: BARE_FLOAT_MODE,
    dx10Clamp: hasIeeeMode,
    ieeeMode: hasIeeeMode,
    fp16Overflow: false,
    workgroupProcessorMode: false,
    usesDynamicStack: false,
  };
}
