/** The `descriptor/*` diagnostics: a kernel's code, descriptor and metadata against one another. */
import type { SourceKernel } from '../../assembler/assembly';
import { DESCRIPTOR_ALIGNMENT, ENTRY_ALIGNMENT } from '../../assembler/builder/descriptor';
import type { Diagnostic, SourceRange } from '../../support/diagnostic';
import { countOf } from '../../support/wording';
import { kernargOffsetOf } from '../kernel-arguments';
import type { Program } from '../program';
import type { Routine } from '../routine';
import { checkRegisterCounts, checkSpareRegisters } from './registers';
import { atField, atInstruction, statedValue } from './stated';
import { registersUsedBy, usageOf } from './usage';

/** Finding where a load's pointer comes from can take a pass over the routine. */
const MOST_LOADS_TRACED = 8;

export function checkDescriptor(routine: Routine, program: Program): Diagnostic[] {
  const { kernel } = routine.source;
  const { abi, dialect, diagnostics } = routine.assembly;
  // Other ABIs leave part of the set-up to the driver, and a descriptor that is refused holds no true values.
  if (kernel === undefined || abi !== 'hsa' || diagnostics.some(({ code }) => code === 'syntax/descriptor')) return [];
  const usage = registersUsedBy(program, routine);
  const counts = [
    ...checkRegisterCounts(routine, kernel, usage),
    ...checkSpareRegisters(routine, kernel, usage, program),
  ];
  // An SP3 shader states nothing about memory.
  if (dialect === 'sp3') return counts;
  const others = [checkAlignment, checkWaveSize, checkLds, checkScratch, checkKernarg, checkAgreement];
  return [...counts, ...others.flatMap((check) => check(routine, kernel))];
}

function checkAlignment({ source }: Routine, { entry, descriptorAddress = 0, range }: SourceKernel): Diagnostic[] {
  const parts = [
    { what: "a kernel's code", address: entry, alignment: ENTRY_ALIGNMENT, range: source.range },
    { what: 'a descriptor', address: descriptorAddress, alignment: DESCRIPTOR_ALIGNMENT, range },
  ];
  return parts
    .filter(({ address, alignment }) => address % alignment !== 0)
    .map(({ what, address, alignment, range: place }) => ({
      range: place,
      severity: 'warning',
      code: 'descriptor/alignment',
      message:
        `${what} must start at a multiple of ${alignment} bytes, but this is ${address % alignment} past one: ` +
        `put .p2align ${Math.log2(alignment)} before it`,
    }));
}

/** The assembler reports the instructions that don't exist in the descriptor's wave size, and this adds the fix. */
function checkWaveSize(routine: Routine, { descriptor: { waveSize } }: SourceKernel): Diagnostic[] {
  const code = 'descriptor/wave-size';
  const correction = { field: 'wavefront_size32', value: Number(waveSize === 64) };
  const [first, last] = [routine.siteOf(0), routine.siteOf(routine.graph.instructions.length - 1)];
  const isInside = ({ file, line }: SourceRange): boolean =>
    file === first.file && line >= first.line && line <= last.line;
  if (routine.assembly.diagnostics.some((found) => found.code === code && isInside(found.range))) {
    const message = `the descriptor asks for wave${waveSize}, but the code is written for the other size`;
    return [atField(routine, { severity: 'warning', code, message }, correction)];
  }
  const index = usageOf(routine.graph).firstNarrowMask;
  if (index === undefined || waveSize === 32) return [];
  const message = 'this masks only 32 lanes, but the descriptor asks for wave64';
  return [atInstruction(routine, index, { severity: 'warning', code, message }, [correction])];
}

function checkLds(routine: Routine, { descriptor, metadata }: SourceKernel): Diagnostic[] {
  const code = 'descriptor/lds';
  const size = descriptor.groupSegmentSize;
  const { target } = routine.graph.machine;
  const most = target.limits.ldsBytes;
  if (size > most) {
    const message = `the kernel asks for ${size} bytes of LDS, but a workgroup on ${target.name} can have ${most}`;
    return [
      atField(routine, { severity: 'warning', code, message }, { field: 'group_segment_fixed_size', value: most }),
    ];
  }
  const { lds } = usageOf(routine.graph);
  const takesDynamicLds = metadata?.args.some(({ valueKind }) => /dynamic_(shared|lds)/.test(valueKind));
  if (lds.size <= size || takesDynamicLds) return [];
  const bytes = countOf(size, 'byte');
  const message = `offset ${lds.size - 1} lies beyond the kernel's ${bytes} of LDS, unless the launch adds more`;
  return [atInstruction(routine, lds.locate(), { severity: 'information', code, message })];
}

function checkScratch(routine: Routine, { descriptor }: SourceKernel): Diagnostic[] {
  const index = usageOf(routine.graph).firstScratchAccess;
  if (index === undefined || descriptor.privateSegmentSize > 0 || descriptor.usesDynamicStack) return [];
  const message = 'this uses scratch memory, but the descriptor asks for none';
  return [atInstruction(routine, index, { severity: 'warning', code: 'descriptor/scratch', message })];
}

/** A descriptor's size of 0 means that it isn't stated. */
function checkKernarg(routine: Routine, { descriptor, metadata }: SourceKernel): Diagnostic[] {
  const code = 'descriptor/kernarg';
  const field = metadata?.kernargSegmentSize === undefined ? 'kernarg_size' : '.kernarg_segment_size';
  const size = Math.max(descriptor.kernargSize, metadata?.kernargSegmentSize ?? 0);
  if (size === 0 && field === 'kernarg_size') return [];

  const argumentEnd = (metadata?.args ?? []).reduce(
    (end, argument) => Math.max(end, argument.offset + argument.size),
    0,
  );
  if (argumentEnd > size) {
    const message = `the arguments take ${countOf(argumentEnd, 'byte')}, but the kernarg segment has ${size}`;
    return [atField(routine, { severity: 'warning', code, message }, { field, value: argumentEnd })];
  }

  // Compilers widen loads past the end, so only one that starts there is wrong.
  const { instructions, footprints } = routine.graph;
  const beyond = usageOf(routine.graph).scalarLoads.filter(
    (index) => (instructions[index]?.modifiers.offset ?? 0) >= size,
  );
  return beyond.slice(0, MOST_LOADS_TRACED).flatMap((index) => {
    const offset = kernargOffsetOf(routine, index);
    if (offset === undefined) return [];
    const message = `this loads from offset ${offset} of the kernarg segment, which has ${countOf(size, 'byte')}`;
    const value = offset + (footprints[index]?.writes.length ?? 0) * 4;
    return [atInstruction(routine, index, { severity: 'warning', code, message }, [{ field, value }])];
  });
}

/** Hardware follows the descriptor and runtimes the metadata, so each must say what the other does. */
function checkAgreement(routine: Routine, { descriptor }: SourceKernel): Diagnostic[] {
  const described = {
    '.wavefront_size': descriptor.waveSize,
    '.group_segment_fixed_size': descriptor.groupSegmentSize,
    '.private_segment_fixed_size': descriptor.privateSegmentSize,
    ...(descriptor.kernargSize > 0 && { '.kernarg_segment_size': descriptor.kernargSize }),
  };
  return Object.entries(described).flatMap(([field, value]) => {
    const stated = statedValue(routine, field)?.value ?? value;
    if (stated === value) return [];
    const message = `the metadata's ${field} is ${stated}, but the descriptor has ${value}`;
    // Kernels claim more memory than they use, to keep other waves away.
    const severity = stated < value && field !== '.wavefront_size' ? 'information' : 'warning';
    return [atField(routine, { severity, code: 'descriptor/metadata', message }, { field, value })];
  });
}
