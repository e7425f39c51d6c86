/** Adding or removing a wait moves the code after it, which breaks whatever counts bytes by hand. */
import type { Assembly } from '../../assembler/assembly';
import { waitLimitsOf } from '../../isa/counters';
import { describePlace } from '../../support/diagnostic';
import { UserError } from '../../support/errors';
import type { Program } from '../program';
import type { Routine } from '../routine';
import { isPlainWait } from './operation';

/** An instruction other than a wait, with its destination counted among those. */
interface Step {
  readonly index: number;
  readonly mnemonic: string | undefined;
  readonly destination: number | undefined;
}

/** How near to `s_getpc_b64` the label of an address is expected. */
const ADDRESS_ARITHMETIC = 10;

/** Throws a UserError unless only waits differ. */
export function requireSameFlow(before: Program, after: Assembly): void {
  const refusal = (index: number, cause: string): UserError => {
    const site = before.assembly.instructions[index]?.site;
    return new UserError(`${site === undefined ? '' : `${describePlace(site)}: `}${cause}`);
  };
  for (const routine of before.routines) {
    const index = handMadeAddress(routine);
    if (index >= 0) {
      throw refusal(routine.source.first + index, 'moving code would break this address, which no label gives');
    }
  }
  const [oldSteps, newSteps] = [stepsOf(before.assembly), stepsOf(after)];
  for (const [position, { index, mnemonic, destination }] of oldSteps.entries()) {
    const step = newSteps[position];
    if (step?.mnemonic !== mnemonic) throw refusal(index, 'changing the waits would change this instruction too');
    if (step?.destination !== destination) throw refusal(index, 'moving code would break this branch: give it a label');
  }
}

function handMadeAddress(routine: Routine): number {
  const { instructions, footprints } = routine.graph;
  if (!footprints.some(({ flow }) => flow === 'indirectJump' || flow === 'call')) return -1;
  return instructions.findIndex((instruction, index) => {
    if (instruction?.mnemonic !== 's_getpc_b64') return false;
    const first = routine.source.first + index;
    const nearby = routine.assembly.instructions.slice(
      Math.max(0, first - ADDRESS_ARITHMETIC),
      first + ADDRESS_ARITHMETIC,
    );
    const isAdjusted = instructions
      .slice(index + 1, index + 3)
      .some((next) => /^s_(add|sub)/.test(next?.mnemonic ?? ''));
    return (
      isAdjusted && nearby.every(({ reference, branchTarget }) => reference === undefined || branchTarget !== undefined)
    );
  });
}

function stepsOf({ instructions, machine }: Assembly): Step[] {
  const positions: number[] = [];
  const kept = [...instructions.entries()].filter(([index, { instruction }]) => {
    const isKept =
      instruction === undefined || !isPlainWait({ instruction, limits: waitLimitsOf(instruction, machine.target) });
    positions[index + 1] = (positions[index] ??= 0) + Number(isKept);
    return isKept;
  });
  return kept.map(([index, { instruction, branchTarget }]) => ({
    index,
    mnemonic: instruction?.mnemonic,
    destination: branchTarget === undefined ? undefined : positions[branchTarget],
  }));
}
