/** Finds the addresses that code refers to, and names them. */
import { operandWithRole, sizeInBytes } from '../../isa/instruction';
import type { CodeObject, Segment } from '../../object/code-object';
import { SectionFlag, SectionType } from '../../object/elf/format';
import { placeSections } from '../../object/layout';
import { hexDigits } from '../../support/wording';
import { segmentAt } from './addresses';
import { branchTargetOf, type DecodedLine, type Substitution } from './code';
import { type Labels, signed } from './labels';

export interface References {
  readonly substitutions: ReadonlyMap<DecodedLine, Substitution>;
  /** Some distance to another section stays a number, and holds only for the object's own layout. */
  readonly dependsOnLayout: boolean;
}

/** Compilers put at most a few instructions between reading the PC and adding a distance to it. */
const ADD_SEARCH_LINES = 6;

/** `canLabel` tells whether a label can stand at an address. */
export function findReferences(
  object: CodeObject,
  lines: readonly DecodedLine[],
  labels: Labels,
  canLabel: (address: number) => boolean,
): References {
  const substitutions = new Map<DecodedLine, Substitution>();
  const relocations = new Map(object.relocations.map((relocation) => [relocation.address, relocation]));
  const keepsLayout = hasOurLayout(object.segments);
  const isInReach = (from: number, to: number): boolean =>
    keepsLayout || segmentAt(object, from) === segmentAt(object, to);
  let dependsOnLayout = false;

  lines.forEach((line, index) => {
    const relocation = literalOf(line) === undefined ? undefined : relocations.get(literalAddress(line));
    if (relocation !== undefined) substitutions.set(line, { literal: labels.describe(relocation) });
    const destination = branchTargetOf(line);
    if (destination !== undefined && canLabel(destination) && isInReach(line.address, destination)) {
      substitutions.set(line, { branchTarget: labels.nameFor(destination) });
    }

    const sum =
      line.instruction.mnemonic === 's_getpc_b64'
        ? findAddition(line, lines.slice(index + 1, index + ADD_SEARCH_LINES))
        : undefined;
    if (sum === undefined || relocations.has(literalAddress(sum.low)) || !canLabel(sum.target)) return;
    if (!isInReach(line.address, sum.target)) {
      dependsOnLayout = true;
      substitutions.set(sum.low, {
        remark: `leads to ${labels.nameFor(sum.target)}, at 0x${hexDigits(sum.target, 1)}`,
      });
      return;
    }
    const pc = line.address + sizeInBytes(line.instruction);
    const reference = (half: string, user: DecodedLine): Substitution => ({
      literal: `${labels.nameFor(sum.target)}@rel32@${half}${signed(literalAddress(user) - pc)}`,
    });
    substitutions.set(sum.low, reference('lo', sum.low)).set(sum.high, reference('hi', sum.high));
  });
  return { substitutions, dependsOnLayout };
}

/** Whether assembling the sections again puts each where it is now. */
function hasOurLayout(segments: readonly Segment[]): boolean {
  const shapes = segments.map((segment) => ({ ...segment, ...sectionKindOf(segment) }));
  placeSections(shapes);
  return shapes.every((shape, index) => shape.address === segments[index]?.address);
}

function sectionKindOf({ executable, writable, bytes, size }: Segment): { type: number; flags: number } {
  return {
    type: bytes.length < size ? SectionType.nobits : SectionType.progbits,
    flags: SectionFlag.alloc | (executable ? SectionFlag.execute : 0) | (writable ? SectionFlag.write : 0),
  };
}

/** The two instructions that add a 64-bit literal to what `s_getpc_b64` gave, and the sum. */
function findAddition(
  getPc: DecodedLine,
  following: readonly DecodedLine[],
): { low: DecodedLine; high: DecodedLine; target: number } | undefined {
  const pair = registerOf(getPc, 'sdst');
  if (pair === undefined) return undefined;
  const adding = (pattern: RegExp, register: number): DecodedLine | undefined =>
    following.find(
      (line) =>
        pattern.test(line.instruction.mnemonic) &&
        registerOf(line, 'src0') === register &&
        literalOf(line) !== undefined,
    );
  const low = adding(/^s_add(?:_co)?_u32$/, pair);
  const high = adding(/^s_add(?:c|_co_ci)_u32$/, pair + 1);
  if (low === undefined || high === undefined) return undefined;
  const distance = ((literalOf(high) ?? 0) | 0) * 2 ** 32 + (literalOf(low) ?? 0);
  return { low, high, target: getPc.address + sizeInBytes(getPc.instruction) + distance };
}

function registerOf({ instruction }: DecodedLine, role: 'sdst' | 'src0'): number | undefined {
  const value = operandWithRole(instruction, role)?.value;
  return value?.kind === 'scalar' ? value.index : undefined;
}

function literalOf({ instruction }: DecodedLine): number | undefined {
  return instruction.operands.some(({ value }) => value.kind === 'literal') ? instruction.words.at(-1) : undefined;
}

function literalAddress({ address, instruction }: DecodedLine): number {
  return address + sizeInBytes(instruction) - 4;
}
