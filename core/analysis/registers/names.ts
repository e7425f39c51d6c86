import { printRegister } from '../../isa/register-names';
import { Scalar } from '../../isa/registers';
import type { Machine } from '../../isa/target';
import type { RegisterRange } from './register-set';

const WAVE_STATE_NAMES: Readonly<Record<number, string>> = { [Scalar.scc]: 'scc', [Scalar.mode]: 'mode' };

/** As assembly spells it. Of the state that no operand can name, only SCC and MODE have a name. */
export function nameOfRegisters({ file, index, count }: RegisterRange, { target }: Machine): string | undefined {
  if (file === 'scalar' && index >= Scalar.scc) return WAVE_STATE_NAMES[index];
  return printRegister({ kind: file, index, count }, target);
}
