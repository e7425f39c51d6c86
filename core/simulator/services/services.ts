/** What the simulator does for compiled code in place of a device library. */
import type { Effect } from '../../isa/semantics/effect';
import type { WaveSize } from '../../isa/target';
import type { ServiceCall } from './calls';
import { mathsService } from './maths';
import { TEXT_SERVICES } from './text';

export function effectOfService({ name, operands }: ServiceCall, waveSize: WaveSize): Effect {
  const run = (TEXT_SERVICES.get(name) ?? mathsService(name))?.(operands, waveSize);
  if (run !== undefined) return { kind: 'host', run };
  return { kind: 'fault', message: `the code asks for the service "${name}", which this version does not offer` };
}
