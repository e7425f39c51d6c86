/** What an `s_delay_alu` says, with the instructions that it counts back and forward to. */
import { type Instruction, operandWithRole } from '../../isa/instruction';
import { countOf } from '../../support/wording';
import { blockAt } from '../flow/flow-graph';
import { TRANSCENDENTAL } from '../hazards/step';
import type { Routine } from '../routine';
import { type Explanation, link, type Span, type Text } from './explanation';

/** The first `instid` of each kind of dependency. */
const InstructionId = { vector: 1, transcendental: 5, accumulator: 8, scalar: 9, end: 12 } as const;

export function explainDelay(routine: Routine, index: number, file: string): Explanation {
  const instruction = routine.graph.instructions[index];
  const value = instruction?.mnemonic === 's_delay_alu' ? operandWithRole(instruction, 'simm')?.value : undefined;
  if (value?.kind !== 'immediate') return [];

  const skip = (value.value >> 4) & 7;
  const delays = [
    { id: value.value & 15, waiter: index + 1 },
    { id: (value.value >> 7) & 15, waiter: index + 1 + skip },
  ];
  const items = delays
    .filter(({ id }) => id >= InstructionId.vector && id < InstructionId.end)
    .map(({ id, waiter }) => describeDelay(routine, index, waiter, id, file));
  return items.length === 0 ? [] : [{ kind: 'list', items }];
}

function describeDelay(routine: Routine, index: number, waiter: number, id: number, file: string): Text {
  const block = blockAt(routine.graph, index);
  const isInBlock = block !== undefined && waiter < block.end;
  const subject: Span[] = isInBlock
    ? ['The instruction on ', link(routine.siteOf(waiter), file)]
    : [`The instruction ${waiter - index} ahead`];
  if (id >= InstructionId.scalar) {
    return [...subject, ` waits ${countOf(id - InstructionId.scalar + 1, 'cycle')} for a scalar ALU result.`];
  }
  if (id === InstructionId.accumulator) return [...subject, ' waits one cycle for the accumulator of an FMA.'];

  const isTranscendental = id >= InstructionId.transcendental;
  const distance = id - (isTranscendental ? InstructionId.transcendental : InstructionId.vector) + 1;
  const counts = (instruction: Instruction | undefined): boolean =>
    instruction?.mnemonic.startsWith('v_') === true && TRANSCENDENTAL.test(instruction.mnemonic) === isTranscendental;
  const earlier: number[] = [];
  for (let at = waiter - 1; isInBlock && at >= block.first && earlier.length < distance; at--) {
    if (counts(routine.graph.instructions[at])) earlier.push(at);
  }
  const producer = earlier[distance - 1];
  const what = ` waits for the ${isTranscendental ? 'transcendental' : 'vector ALU'} result from ${distance} back`;
  return [...subject, what, ...(producer === undefined ? [] : [', on ', link(routine.siteOf(producer), file)]), '.'];
}
