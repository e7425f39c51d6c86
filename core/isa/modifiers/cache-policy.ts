/** gfx12's temporal hint and scope. */
import { hex } from '../../support/wording';
import type { Encoding, Opcode } from '../opcode';
import { refuse } from '../refusal';
import type { WrittenModifier } from '../statement';
import { type NamedNumbers, namedNumbers, nameOfNumber, namesInOrder, requireName } from '../symbolic/named-numbers';
import { type ModifierSyntax, numberIn } from './syntax';

export const SCOPES = namesInOrder('SCOPE_', 'CU SE DEV SYS');

const SYSTEM_SCOPE = 3;

/** At system scope this hint means "bypass", and so has another name. */
const BYPASS = 3;

const HINTS: Record<Opcode['access'], NamedNumbers> = {
  load: hints('TH_LOAD_', '0:RT 1:NT 2:HT 3:LU 3:BYPASS 4:NT_RT 5:RT_NT 6:NT_HT'),
  store: hints('TH_STORE_', '0:RT 1:NT 2:HT 3:WB 3:BYPASS 4:NT_RT 5:RT_NT 6:NT_HT 7:NT_WB'),
  atomic: hints('TH_ATOMIC_', '0:RT 1:RETURN 1:RT_RETURN 2:NT 3:NT_RETURN 4:CASCADE_RT 6:CASCADE_NT'),
};

export const TEMPORAL_HINT: ModifierSyntax = {
  parse(written, { field }, { opcode }) {
    if (typeof written.value === 'number') return numberIn(written, 0, 2 ** field.width - 1);
    const fitting = new Map([...HINTS[opcode.access]].filter(([, value]) => value < 2 ** field.width));
    return requireName(written, `a hint for ${opcode.mnemonic}`, fitting, written.value);
  },

  print(value, _spec, { opcode: { access }, modifiers }) {
    if (value === 0) return '';
    const isBypass = value === BYPASS && access !== 'atomic' && modifiers.scope === SYSTEM_SCOPE;
    return `th:${isBypass ? `TH_${access.toUpperCase()}_BYPASS` : (nameOfNumber(HINTS[access], value) ?? hex(value))}`;
  },
};

export function checkHintAgainstScope(hint: WrittenModifier, { opcode, modifiers }: Encoding): void {
  if (modifiers.th !== BYPASS || opcode.access === 'atomic' || typeof hint.value !== 'string') return;
  const isSystem = modifiers.scope === SYSTEM_SCOPE;
  if (hint.value.endsWith('_BYPASS') === isSystem) return;
  refuse(hint, 'modifier', `${hint.value} ${isSystem ? "can't have" : 'needs'} scope:SCOPE_SYS`);
}

function hints(prefix: string, names: string): NamedNumbers {
  return new Map([...namedNumbers(prefix, names), ['TH_DEFAULT', 0]]);
}
