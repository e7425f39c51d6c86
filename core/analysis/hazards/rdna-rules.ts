/** From gfx10 on, hardware resolves nearly all dependencies. The rest mostly end with a certain instruction. */
import { waitLimitsOf } from '../../isa/counters';
import { Scalar } from '../../isa/registers';
import { dependencyCount } from '../../isa/symbolic/alu-waits';
import { overlap, type RegisterRange } from '../registers/register-set';
import {
  type AccessTest,
  cmpx,
  exec,
  getreg,
  hardwareRegisterOf,
  inUnit,
  issues,
  type KindTest,
  laneMasks,
  named,
  permlane,
  type Rule,
  reads,
  salu,
  scalarOperands,
  scalars,
  transcendental,
  valu,
  valuWithScalarResult,
  vcc,
  vectorMemory,
  vectors,
  vectorsIn,
  waitStatesOf,
  writes,
} from './rule';
import { immediateOf, type Step } from './step';

type StepTest = (step: Step) => boolean;

const HardwareRegister = { status: 2, privilegedState: 4 };

const alu = inUnit('salu', 'valu');
const wmma = named(/^v_s?wmmac?_/);
const ldsDirect = inUnit('ldsDirect');
const lds = inUnit('lds');
const deviceMemory: KindTest = ({ unit, format }) => unit === 'vmem' && format !== 'FLAT';
const ldsOrVmem = inUnit('lds', 'vmem');
const anyMemory = inUnit('smem', 'vmem');

const isValu: StepTest = ({ kind }) => kind.unit === 'valu';
const isWave64: StepTest = ({ machine }) => machine.waveSize === 64;
/** Memory instructions wait for all earlier vector results. */
const drainsValu: StepTest = (step) => vectorMemory(step.kind) || waitsFor(step, 'va_vdst');

const sgprs: AccessTest = ({ file, index }) => file === 'scalar' && index < Scalar.vccLo;
const sgprsOrVcc: AccessTest = ({ file, index }) => file === 'scalar' && index <= Scalar.vccHi;

/** LLVM holds that `v_nop` is dropped too early to help, so the remedy is a move that changes nothing. */
const PERMLANE: Rule = {
  name: 'permlane',
  first: issues(cmpx),
  second: issues(permlane),
  ...until('v_mov_b32 v0, v0', isValu),
};

const WMMA: Rule = {
  name: 'wmma',
  first: writes(wmma, vectors),
  second: reads(wmma, (access, step) => vectorsIn('src0', 'src1')(access, step) || isSparseIndex(access, step)),
  ...until('v_nop', isValu),
};

/** Errata of the first RDNA chips. */
export const RDNA1_RULES: readonly Rule[] = [
  PERMLANE,
  {
    name: 'sgpr-overwrite',
    first: reads(ldsOrVmem, scalarOperands),
    second: writes(inUnit('salu', 'smem'), scalars),
    ...until('s_waitcnt_depctr 0xffe3', (step) => isValu(step) || waitsFor(step, 'vm_vsrc') || isCounterWait(step)),
  },
  {
    name: 'sgpr-overwrite',
    first: reads(inUnit('smem'), scalarOperands),
    second: writes(valuWithScalarResult, scalars),
    ...until('s_mov_b32 null, 0', (step) => salu(step.kind) || limitsOf(step)?.lgkmcnt === 0),
  },
  {
    name: 'sgpr-overwrite',
    first: reads(inUnit('salu', 'lds', 'vmem'), exec),
    second: writes(cmpx, exec),
    ...until('s_waitcnt_depctr 0xfffe', (step) => valuWithScalarResult(step.kind) || waitsFor(step, 'sa_sdst')),
  },
  acrossBranch(lds, deviceMemory),
  acrossBranch(deviceMemory, lds),
  {
    name: 'denorm-mode',
    first: issues(named(/^(buffer|flat|global|image)_atomic_f/)),
    second: issues(named(/^s_denorm_mode/)),
    needs: 3,
    counts: (step: Step) => (isValu(step) || isCounterWait(step) ? Infinity : waitStatesOf(step)),
  },
  {
    name: 'image-address',
    first: issues(named(/^image_/), ({ instruction }: Step) => instruction.words.length >= 4),
    second: issues(named(/^t?buffer_/), ({ instruction }: Step) => ((instruction.modifiers.offset ?? 0) & 0b110) !== 0),
    needs: 1,
  },
].map((rule): Rule => ({ ...rule, onlyInLlvm: true }));

export const RDNA3_5_RULES: readonly Rule[] = [
  PERMLANE,
  WMMA,
  ldsDirectOverwrite('s_waitcnt_depctr', 'wait_vdst'),
  {
    name: 'lane-mask',
    first: reads(valu, laneMasks, isWave64),
    second: reads(alu, sgprsOrVcc),
    ...until('s_waitcnt_depctr depctr_sa_sdst(0)', (step) => waitsFor(step, 'sa_sdst') || takesScalar(step)),
    needsFor: (first, _, between) => Number(between.some((step) => replacesMask(step, first))),
    onlyInLlvm: true,
  },
  {
    name: 'exec-forwarding',
    first: writes(valu, vectors, isWave64),
    second: reads(valu, vectors),
    needs: 8,
    needsFor: (first, second, between) => (mixesForwardedSources(first, second, between) ? 8 : 0),
    counts: (step) => (drainsValu(step) ? Infinity : Number(isValu(step))),
    remedy: 's_waitcnt_depctr depctr_va_vdst(0)',
    onlyInLlvm: true,
  },
];

export const RDNA3_RULES: readonly Rule[] = [
  ...RDNA3_5_RULES,
  {
    name: 'transcendental',
    first: writes(transcendental, vectors),
    second: reads(valu, vectors),
    // Six vector instructions are enough, and so are two transcendental ones.
    needs: 6,
    counts: (step) => (drainsValu(step) ? Infinity : Number(isValu(step)) * (step.kind.isTranscendental ? 3 : 1)),
    remedy: 's_waitcnt_depctr depctr_va_vdst(0)',
    onlyInLlvm: true,
  },
];

export const RDNA4_RULES: readonly Rule[] = [
  PERMLANE,
  WMMA,
  ldsDirectOverwrite('s_wait_alu', 'wait_va_vdst'),
  { first: writes(salu, sgprsOrVcc), second: reads(alu, sgprsOrVcc), ...sgprGuard('sa_sdst') },
  { first: writes(valuWithScalarResult, sgprs), second: reads(valu, sgprs), ...sgprGuard('va_sdst') },
  { first: writes(valuWithScalarResult, vcc), second: reads(valu, vcc), ...sgprGuard('va_vcc') },
  {
    name: 'setreg',
    first: issues(named(/^s_set(halt|prio)$/)),
    second: issues(getreg),
    needs: 1,
    needsFor: (first, second) => {
      const id = hardwareRegisterOf(second);
      const readsHalt = first.kind.mnemonic === 's_sethalt' && id === HardwareRegister.status;
      return Number(readsHalt || id === HardwareRegister.privilegedState);
    },
  },
];

function until(remedy: string, ends: StepTest): Pick<Rule, 'needs' | 'counts' | 'remedy'> {
  return { needs: 1, counts: (step) => Number(ends(step)), remedy };
}

function acrossBranch(first: KindTest, second: KindTest): Rule {
  const ends: StepTest = (step) => first(step.kind) || second(step.kind) || limitsOf(step)?.vscnt === 0;
  return {
    name: 'lds-branch',
    first: issues(first),
    second: issues(second),
    ...until('s_waitcnt_vscnt null, 0', ends),
    needsFor: (_, __, between) => Number(between.some(({ kind }) => /^s_c?branch/.test(kind.mnemonic))),
  };
}

/** The load's `field` says how many vector instructions may still be running when it writes. */
function ldsDirectOverwrite(wait: string, field: string): Rule {
  const allowed = ({ instruction }: Step): number => instruction.modifiers[field] ?? 0;
  return {
    name: 'lds-direct',
    first: reads(valu, vectors),
    second: writes(ldsDirect, vectors),
    needs: 15,
    needsFor: (_, second) => allowed(second),
    counts: (step) => (drainsValu(step) || ldsDirect(step.kind) ? Infinity : Number(isValu(step))),
    remedy: `${wait} depctr_va_vdst(0)`,
  };
}

/** Memory instructions wait for all scalar results, and scalar instructions for those of vector ones. */
function sgprGuard(counter: string): Omit<Rule, 'first' | 'second'> {
  const ends = (step: Step, first: Step): boolean => {
    if (waitsFor(step, counter) || anyMemory(step.kind) || step.kind.mnemonic === 'ds_nop') return true;
    if (isValu(first) && salu(step.kind) && step.accesses.reads.some((read) => sgprsOrVcc(read, step))) return true;
    return first.accesses.writes.some((one) => sgprsOrVcc(one, first) && writesTo(step, one));
  };
  return {
    name: 'sgpr-read',
    needs: 1,
    counts: (step, first) => Number(ends(step, first)),
    remedy: `s_wait_alu depctr_${counter}(0)`,
    afterVectorRead: true,
  };
}

function waitsFor(step: Step, counter: string): boolean {
  const { mnemonic } = step.kind;
  if (mnemonic === 's_wait_idle') return true;
  return (
    (mnemonic === 's_wait_alu' || mnemonic === 's_waitcnt_depctr') && dependencyCount(immediateOf(step), counter) === 0
  );
}

function limitsOf({ instruction, machine }: Step): ReturnType<typeof waitLimitsOf> {
  return waitLimitsOf(instruction, machine.target);
}

function isCounterWait(step: Step): boolean {
  return limitsOf(step) !== undefined;
}

function isSparseIndex(...[{ role }, { kind }]: Parameters<AccessTest>): boolean {
  return role === 'src2' && kind.mnemonic.startsWith('v_swmmac');
}

function takesScalar(step: Step): boolean {
  return (
    isValu(step) && step.instruction.operands.some(({ value }) => value.kind === 'scalar' || value.kind === 'literal')
  );
}

function replacesMask(step: Step, reader: Step): boolean {
  const mask = reader.accesses.reads.find((read) => laneMasks(read, reader));
  return mask !== undefined && salu(step.kind) && writesTo(step, mask);
}

/** One source was written just before a scalar write of EXEC, and another just after it. */
function mixesForwardedSources(writer: Step, reader: Step, between: readonly Step[]): boolean {
  const change = between.findLastIndex(
    (step) => salu(step.kind) && step.accesses.writes.some((write) => exec(write, step)),
  );
  if (change < 0) return false;
  const sources = reader.accesses.reads.filter((read) => vectors(read, reader));
  const older = sources.find((source) => writesTo(writer, source));
  if (older === undefined || between.some((step) => writesTo(step, older))) return false;
  const [before, after] = [between.slice(0, change).filter(isValu), between.slice(change).filter(isValu)];
  const newer = after.findLastIndex((step) => sources.some((source) => writesTo(step, source)));
  return newer >= 0 && before.length + newer <= 2 && after.length - newer <= 5;
}

function writesTo(step: Step, registers: RegisterRange): boolean {
  return step.accesses.writes.some((write) => overlap(write, registers));
}
