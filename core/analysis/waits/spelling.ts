/** Waits as source text. */
import type { Assembly } from '../../assembler/assembly';
import type { Counter, WaitLimits } from '../../isa/counters';
import { hasMnemonic } from '../../isa/opcodes';
import { hex } from '../../support/wording';
import { entriesOf } from './operation';

const PACKED_COUNTERS: readonly Counter[] = ['vmcnt', 'expcnt', 'lgkmcnt'];

/** The instructions that wait for `limits`, in the dialect of the file. */
export function spellWaits(limits: WaitLimits, { dialect, machine }: Assembly): string[] {
  const isSp3 = dialect === 'sp3';
  const spellCount = (count: number): string => (isSp3 ? `${count}` : hex(count));
  if (hasMnemonic(machine.target, 's_wait_loadcnt')) {
    return entriesOf(limits).map(([counter, count]) => `s_wait_${counter} ${spellCount(count)}`);
  }
  const fields = PACKED_COUNTERS.flatMap((counter) => (counter in limits ? `${counter}(${limits[counter]})` : []));
  const packed = fields.length === 0 ? [] : [`s_waitcnt ${fields.join(isSp3 ? ' & ' : ' ')}`];
  return limits.vscnt === undefined ? packed : [...packed, `s_waitcnt_vscnt null, ${spellCount(limits.vscnt)}`];
}
