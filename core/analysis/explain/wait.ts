/** What a wait retires, and what it leaves in flight. */
import { printInstruction } from '../../isa/print';
import { countOf } from '../../support/wording';
import type { Pending } from '../waits/scoreboard';
import { traceWait } from '../waits/trace';
import { code, type Explanation, link, paragraph, type Text } from './explanation';
import type { Use } from './register';

const LONGEST_LIST = 12;

export function explainWait(use: Use): Explanation {
  if (!use.routine.placed(use.index)?.instruction?.mnemonic.startsWith('s_wait')) return [];
  const wait = traceWait(use.routine, use.index);
  if (wait === undefined) return [];
  const retired = list('Retires', wait.retired, use);
  const nothing = wait.isIdle ? 'Retires nothing.' : 'Retires nothing that this code is known to issue.';
  return [...(retired.length > 0 ? retired : [paragraph(nothing)]), ...list('Leaves in flight', wait.remaining, use)];
}

function list(verb: string, pending: readonly Pending[], { routine, path }: Use): Explanation {
  const byIndex = new Map(pending.map(({ index, operation }) => [index, operation.instruction]));
  if (byIndex.size === 0) return [];
  const items = [...byIndex]
    .slice(0, LONGEST_LIST)
    .map(
      ([index, instruction]): Text => [
        code(printInstruction(instruction, routine.assembly.machine)),
        ' on ',
        link(routine.siteOf(index), path),
      ],
    );
  if (byIndex.size > items.length) items.push([`and ${byIndex.size - items.length} more`]);
  return [paragraph(`${verb} ${countOf(byIndex.size, 'operation')}:`), { kind: 'list', items }];
}
