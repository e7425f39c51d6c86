/** The wait states around MFMA and dot products. Most grow with the passes that the first instruction takes. */
import { overlap, type RegisterRange } from '../registers/register-set';
import {
  type AccessTest,
  exec,
  inUnit,
  issues,
  type KindTest,
  named,
  type Party,
  type Rule,
  reads,
  valu,
  valuWithScalarResult,
  vectorMemory,
  vectors,
  vectorsIn,
  waitStatesOf,
  writes,
} from './rule';
import type { Step } from './step';
import { passesOf } from './timing';

/** Wait states by the first instruction's number of passes. */
type ByPasses = Readonly<Partial<Record<number, number>>>;

const mfma: KindTest = (kind) => kind.isMfma;
const dgemm: KindTest = (kind) => mfma(kind) && kind.mnemonic.includes('_f64_');
/** From CDNA3 on, products of f32 have a unit of their own, and the rest go to the XDL unit. */
const sgemm: KindTest = (kind) => mfma(kind) && kind.mnemonic.endsWith('_f32');
const xdl: KindTest = (kind) => mfma(kind) && !dgemm(kind) && !sgemm(kind);
const notXdl: KindTest = (kind) => mfma(kind) && !xdl(kind);
const notDgemm: KindTest = (kind) => mfma(kind) && !dgemm(kind);
const plainValu: KindTest = (kind) => valu(kind) && !mfma(kind);
const dot = named(/^v_dot/);
const accumulatorRead = named(/^v_accvgpr_read/);
const accumulatorWrite = named(/^v_accvgpr_write/);

/** A sparse product accumulates in its destination, and has its index where the others have C. */
const matrixC: AccessTest = ({ file, role }, { kind }) =>
  file === 'vector' && role === (kind.mnemonic.startsWith('v_smfmac') ? 'vdst' : 'src2');
const matrixAOrB: AccessTest = (access, step) => vectors(access, step) && !matrixC(access, step);

const valuWritesExec = writes(valuWithScalarResult, exec);
const takesAOrB = reads(mfma, matrixAOrB);

export const CDNA1_MATRIX_RULES: readonly Rule[] = [
  { name: 'mfma-input', first: valuWritesExec, second: issues(named(/^v_(mfma|accvgpr_write)/)), needs: 4 },
  {
    name: 'mfma-input',
    first: writes((kind) => plainValu(kind) && !accumulatorWrite(kind), vectors),
    second: reads(named(/^v_(mfma|accvgpr_write)/), vectors),
    needs: 2,
  },
  { name: 'mfma-input', first: writes(accumulatorWrite, vectors), second: reads(mfma, matrixC), needs: 1 },
  { name: 'mfma-input', first: writes(accumulatorWrite, vectors), second: takesAOrB, needs: 3 },
  { name: 'accvgpr', first: writes(accumulatorWrite, vectors), second: reads(accumulatorRead, vectors), needs: 3 },
  {
    name: 'accvgpr',
    first: writes(accumulatorRead, vectors),
    second: reads(vectorMemory, vectors),
    needs: 2,
    onlyInLlvm: true,
  },
  accumulation(mfma, mfma, { overlapping: { 2: 2, 8: 2, 16: 2 } }),
  result(mfma, takesAOrB, { 2: 4, 8: 4, 16: 4 }),
  result(mfma, reads(accumulatorRead, vectors), { 2: 4, 8: 10, 16: 18 }),
  result(mfma, writes(accumulatorWrite, vectors), { 2: 1, 8: 7, 16: 15 }),
  overwrittenC(mfma, accumulatorWrite, { 8: 5, 16: 13 }),
];

const SINCE_CDNA2: readonly Rule[] = [
  { name: 'mfma-input', first: valuWritesExec, second: issues(mfma), needs: 4 },
  {
    name: 'mfma-input',
    first: writes((kind) => plainValu(kind) && !dot(kind), vectors),
    second: reads(mfma, vectors),
    needs: 2,
  },
  { name: 'dot', first: writes(dot, vectors), second: reads(plainValu, vectorsIn('src0', 'src1')), needs: 3 },
  { name: 'dot', first: writes(dot, vectors), second: reads(vectorMemory, vectors), needs: 3 },
  { name: 'mfma-f64', first: issues(dgemm), second: issues(named(/^v_fmac?_f64/)), needs: 2, onlyInLlvm: true },
  // The same opcode may go on accumulating at once.
  ...[reads(plainValu, vectors), writes(plainValu, vectors)].map(
    (second): Rule => ({
      name: 'dot',
      first: writes(dot, vectors),
      second,
      needs: 3,
      needsFor: (one, other) => (one.kind.mnemonic === other.kind.mnemonic ? 0 : 3),
    }),
  ),
];

export const CDNA2_MATRIX_RULES: readonly Rule[] = [
  ...SINCE_CDNA2,
  accumulation(notDgemm, notDgemm, { overlapping: { 2: 2, 8: 8, 16: 16 } }),
  accumulation(notDgemm, dgemm, { overlapping: { 2: 3, 8: 9, 16: 17 } }),
  accumulation(dgemm, dgemm, { same: { 4: 4 }, overlapping: { 4: 4, 8: 9 } }),
  ...otherUses(notDgemm, { 2: 5, 8: 11, 16: 19 }),
  ...otherUses(dgemm, { 4: 6, 8: 11 }, { 4: 9, 8: 18 }),
  overwrittenC(notDgemm, plainValu, { 2: 1, 8: 7, 16: 15 }),
  // An erratum: hardware inserts these two wait states by itself, but not with a product of doubles in between.
  {
    name: 'mfma-f64',
    first: writes(valu, vectors),
    second: reads(inUnit('vmem', 'lds'), vectors),
    needs: 2,
    needsFor: (_, __, between) => (between.some(({ kind }) => dgemm(kind)) ? 2 : 0),
    onlyInLlvm: true,
  },
];

const SINCE_CDNA3: readonly Rule[] = [
  ...SINCE_CDNA2,
  accumulation(sgemm, notXdl, { same: { 2: 2 }, overlapping: { 2: 2, 8: 8, 16: 16 } }),
  accumulation(dgemm, notXdl, { same: { 4: 4 }, overlapping: { 4: 4, 8: 9, 16: 17 } }),
  ...otherUses(sgemm, { 2: 4, 8: 10, 16: 18 }),
  ...otherUses(dgemm, { 4: 6, 8: 11, 16: 19 }, { 4: 9, 8: 18, 16: 18 }),
  overwrittenC(xdl, plainValu, { 2: 1, 4: 3, 8: 7, 16: 15 }),
];

export const CDNA3_MATRIX_RULES: readonly Rule[] = [
  ...SINCE_CDNA3,
  accumulation(xdl, mfma, { same: { 2: 2 }, overlapping: { 2: 3, 4: 5, 8: 9, 16: 17 } }),
  ...otherUses(xdl, { 2: 5, 4: 7, 8: 11, 16: 19 }),
];

export const CDNA4_MATRIX_RULES: readonly Rule[] = [
  ...SINCE_CDNA3,
  accumulation(xdl, xdl, { same: { 2: 2 }, overlapping: { 2: 4, 4: 6, 8: 10, 16: 18 } }),
  accumulation(xdl, notXdl, { same: { 2: 2 }, overlapping: { 2: 3, 4: 6, 8: 10, 16: 18 } }),
  ...otherUses(xdl, { 2: 5, 4: 8, 8: 12, 16: 20 }),
];

/** `second` uses the result of an MFMA. */
function result(first: KindTest, second: Party, waits: ByPasses): Rule {
  return {
    name: 'mfma-result',
    first: writes(first, vectors),
    second,
    needs: longest(waits),
    needsFor: (step) => waits[passesOf(step)] ?? 0,
    counts: untilReplaced,
  };
}

/** Every use of a result other than as C. */
function otherUses(first: KindTest, waits: ByPasses, memoryWaits = waits): Rule[] {
  return [
    result(first, takesAOrB, waits),
    result(first, reads(plainValu, vectors), waits),
    result(first, writes(plainValu, vectors), waits),
    result(first, reads(vectorMemory, vectors), memoryWaits),
    { ...result(first, writes(vectorMemory, vectors), waits), onlyInLlvm: true },
  ];
}

/** A result is forwarded to the next MFMA's C if that is the `same` registers, and not merely `overlapping`. */
function accumulation(first: KindTest, second: KindTest, waits: { same?: ByPasses; overlapping: ByPasses }): Rule {
  const needsFor = (one: Step, other: Step): number => {
    const written = destinationOf(one);
    const read = other.accesses.reads.find((access) => matrixC(access, other));
    const isSame = written?.index === read?.index && written?.count === read?.count;
    return (isSame ? waits.same : waits.overlapping)?.[passesOf(one)] ?? 0;
  };
  return { ...result(first, reads(second, matrixC), waits.overlapping), needsFor };
}

/** An MFMA reads C pass by pass, so C must stay as it is for a while. */
function overwrittenC(first: KindTest, second: KindTest, waits: ByPasses): Rule {
  return {
    name: 'mfma-input',
    first: reads(first, matrixC),
    second: writes(second, vectors),
    needs: longest(waits),
    needsFor: (step) => waits[passesOf(step)] ?? 0,
  };
}

/** Once another MFMA writes the registers, its own rules take over. */
function untilReplaced(step: Step, first: Step): number {
  if (!step.kind.isMfma) return waitStatesOf(step);
  const [one, other] = [destinationOf(first), destinationOf(step)];
  return one !== undefined && other !== undefined && overlap(one, other) ? Infinity : 1;
}

function destinationOf(step: Step): RegisterRange | undefined {
  return step.accesses.writes[0];
}

function longest(waits: ByPasses): number {
  return Math.max(...Object.values(waits).map(Number));
}
