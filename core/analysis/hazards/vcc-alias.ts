/**
 * On gfx9, VCC lies in the last two SGPRs that a wave is given. Code may name those by number, but then hardware
 * doesn't see that one instruction depends on the other. The descriptor decides the numbers, so this is no `Rule`.
 */
import { Scalar } from '../../isa/registers';
import type { RegisterAccess } from '../../isa/semantics/accesses';
import { vccSgprOf } from '../descriptors/registers';
import { registersOfRoutine } from '../registers/block-registers';
import { nameOfRegisters } from '../registers/names';
import { overlap, type RegisterRange, slotsOf } from '../registers/register-set';
import type { Finding } from '../report';
import type { Routine } from '../routine';
import { stepsOf } from './roles';
import { laneMasks, valu } from './rule';

export function findVccAliases({ graph, source }: Routine): Finding[] {
  const index = source.kernel && vccSgprOf(source.kernel.descriptor, graph.machine.target);
  if (index === undefined) return [];
  const numbered: RegisterRange = { file: 'scalar', index, count: 2 };
  const used = registersOfRoutine(graph);
  if (!slotsOf(numbered).some((slot) => used.has(slot))) return [];

  const named = { ...numbered, index: Scalar.vccLo };
  const otherNameOf = (access: RegisterAccess): RegisterRange | undefined => {
    const [own, other] = overlap(access, named) ? [named, numbered] : [numbered, named];
    return overlap(access, own) ? { ...access, index: access.index - own.index + other.index } : undefined;
  };
  const steps = stepsOf(graph);
  // One wait state is enough, so only neighbours count.
  return steps.flatMap((second, position): Finding[] => {
    const first = steps[position - 1];
    if (first === undefined || second === undefined || !valu(first.kind) || !valu(second.kind)) return [];
    const data = second.accesses.reads.filter((read) => read.role !== undefined && !laneMasks(read, second));
    for (const write of first.accesses.writes) {
      const alias = otherNameOf(write);
      const read = alias && data.find((each) => overlap(each, alias));
      if (read === undefined) continue;
      const cause = `${first.kind.mnemonic} writes ${nameOfRegisters(write, graph.machine)}`;
      const effect = `${second.kind.mnemonic} reads ${nameOfRegisters(read, graph.machine)}`;
      const message = `${effect} too soon after ${cause}, its other name: hardware needs 1 wait state between them`;
      return [
        {
          index: position,
          severity: 'warning',
          code: 'hazard/vcc-alias',
          message,
          cause: { index: position - 1, message: cause },
          insertion: ['s_nop 0'],
        },
      ];
    }
    return [];
  });
}
