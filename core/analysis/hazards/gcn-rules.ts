/** The wait states that software must insert on gfx9, apart from those of matrix instructions. */
import { operandWithRole } from '../../isa/instruction';
import { sdwaField } from '../../isa/semantics/operands/sdwa';
import { decodeHardwareRegister } from '../../isa/symbolic/hardware-registers';
import {
  type AccessTest,
  cmpx,
  exec,
  getreg,
  hardwareRegisterOf,
  inRole,
  inUnit,
  issues,
  type KindTest,
  laneMasks,
  m0,
  named,
  permlane,
  type Rule,
  reads,
  salu,
  scalarOperands,
  scalars,
  setreg,
  transcendental,
  valu,
  valuWithScalarResult,
  vcc,
  vectors,
  vectorsIn,
  writes,
} from './rule';
import { immediateOf, type Step } from './step';

const HardwareRegister = { mode: 1, trapStatus: 3 };
const VSKIP_BIT = 28;
const DESTINATION_OP_SEL = 8;

const dpp: KindTest = ({ extension }) => extension === 'dpp16';
const laneAccess = named(/^v_(read|write)lane/);
const laneRead = named(/^v_read(first)?lane/);
const anyVectorUnit = inUnit('valu', 'vmem', 'lds', 'export');
const mayUseM0: KindTest = (kind) => anyVectorUnit(kind) || /^s_(sendmsg|ttracedata|movrel)/.test(kind.mnemonic);

const valuWritesScalar = writes(valuWithScalarResult, scalars);
const valuWritesVector = writes(valu, vectors);

const zeroFlags: AccessTest = ({ role }, { instruction }) =>
  instruction.operands.some(
    ({ role: own, value }) => own === role && value.kind === 'special' && /^src_(vccz|execz)/.test(value.name),
  );
const scalarData: AccessTest = (access, step) => scalarOperands(access, step) && !laneMasks(access, step);
/** Up to two words of data are read at once. */
const wideData: AccessTest = ({ role, count }) => role === 'data0' && count > 2;

const STORE_DATA: Rule = {
  name: 'store-data',
  first: reads((kind) => kind.unit === 'vmem' && kind.format !== 'MIMG', wideData, hasNoOffsetRegister),
  second: valuWritesVector,
  needs: 1,
};

const COMMON_RULES: readonly Rule[] = [
  {
    name: 'setreg',
    first: issues(setreg),
    second: issues(named(/^s_[gs]etreg/)),
    needs: 2,
    needsFor: (first, second) => (hardwareRegisterOf(first) === hardwareRegisterOf(second) ? 2 : 0),
  },
  {
    name: 'setreg',
    first: issues(named(/^s_setvskip/)),
    second: issues(getreg, (step) => hardwareRegisterOf(step) === HardwareRegister.mode),
    needs: 2,
  },
  { name: 'setreg', first: issues(setreg, setsVskip), second: issues(anyVectorUnit), needs: 2 },
  {
    name: 'setreg',
    first: issues(setreg, (step) => hardwareRegisterOf(step) === HardwareRegister.trapStatus),
    second: issues(named(/^s_rfe/)),
    needs: 1,
  },
  { name: 'valu-sgpr', first: valuWritesScalar, second: reads(valu, zeroFlags), needs: 5 },
  { name: 'valu-sgpr', first: valuWritesScalar, second: reads(named(/^v_div_fmas/), vcc), needs: 4 },
  { name: 'valu-sgpr', first: valuWritesScalar, second: reads(inUnit('vmem'), scalarOperands), needs: 5 },
  { name: 'lane-access', first: valuWritesScalar, second: reads(laneAccess, inRole('src1')), needs: 4 },
  { name: 'm0', first: writes(salu, m0), second: issues(mayUseM0, usesM0Early), needs: 1 },
  { name: 'dpp', first: valuWritesVector, second: reads(dpp, vectorsIn('src0')), needs: 2 },
  { name: 'dpp', first: writes(valuWithScalarResult, exec), second: issues(dpp), needs: 5 },
  // Only the first source goes through the crossbar.
  { name: 'dpp', first: valuWritesVector, second: reads(dpp, vectors), needs: 2, onlyInLlvm: true },
];

export const GCN_RULES: readonly Rule[] = [...COMMON_RULES, STORE_DATA];

export const CDNA3_RULES: readonly Rule[] = [
  ...COMMON_RULES,
  { ...STORE_DATA, needs: 2 },
  { name: 'valu-sgpr', first: valuWritesScalar, second: reads(valu, scalarData), needs: 2 },
  { name: 'valu-sgpr', first: valuWritesScalar, second: reads(valu, laneMasks), needs: 2, onlyInLlvm: true },
  {
    name: 'lane-access',
    first: writes(valuWithScalarResult, exec),
    second: issues(named(/^v_(read|readfirst|write)lane/)),
    needs: 4,
  },
  { name: 'lane-access', first: valuWritesVector, second: reads(laneRead, vectors), needs: 1 },
  {
    name: 'transcendental',
    first: writes(transcendental, vectors),
    second: reads((kind) => valu(kind) && !transcendental(kind), vectors),
    needs: 1,
  },
  {
    name: 'partial-write',
    first: writes((kind) => kind.format === 'VOP3' || kind.extension === 'sdwa', vectors, movesResult),
    second: reads(valu, vectors),
    needs: 1,
  },
  {
    name: 'partial-write',
    first: writes(
      named(/^v_(pk_|fma_mix)/),
      vectors,
      ({ instruction }) => (instruction.modifiers.op_sel_hi ?? 0) % 2 === 1,
    ),
    second: reads(valu, vectors),
    needs: 1,
    onlyInLlvm: true,
  },
];

export const CDNA4_RULES: readonly Rule[] = [
  ...CDNA3_RULES,
  { name: 'permlane', first: issues(cmpx), second: issues(permlane), needs: 4 },
  { name: 'permlane', first: valuWritesVector, second: reads(permlane, vectors), needs: 2 },
];

function hasNoOffsetRegister({ instruction }: Step): boolean {
  return operandWithRole(instruction, 'soffset')?.value.kind !== 'scalar';
}

/** A write of all of MODE is usually meant for other bits, and what it puts in this one can't be told. */
function setsVskip(step: Step): boolean {
  const { id, offset, size } = decodeHardwareRegister(immediateOf(step));
  return id === HardwareRegister.mode && offset === VSKIP_BIT && size === 1;
}

/** As an ordinary operand, M0 needs no wait. */
function usesM0Early({ kind, instruction: { modifiers, operands } }: Step): boolean {
  if (kind.unit === 'valu') {
    const readsLds = operands.some(({ value }) => value.kind === 'special' && value.name === 'src_lds_direct');
    return readsLds || kind.mnemonic.startsWith('v_interp');
  }
  return Boolean(modifiers.gds || modifiers.lds) || /^s_|_addtid_|_lds_/.test(kind.mnemonic);
}

/** The result lands somewhere other than in the register's low bits. */
function movesResult({ instruction }: Step): boolean {
  // These select a part of their source only.
  if (/^v_cvt_(pk_)?f32_[bf][fp]8/.test(instruction.mnemonic)) return false;
  if (instruction.extension === 'sdwa') return sdwaField(instruction, 'vdst') !== undefined;
  return ((instruction.modifiers.op_sel ?? 0) & DESTINATION_OP_SEL) !== 0;
}
