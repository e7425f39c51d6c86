/** What `exp` instructions sent to the graphics hardware, which is not simulated. */
import type { ExportRecord } from '../isa/semantics/effect';
import { describeWave, type WaveName } from '../simulator/wave';
import { hex } from '../support/wording';

/** Later ones are only counted. */
export const SHOWN_EXPORTS = 32;

const SHOWN_LANES = 4;
const CHANNELS = 'xyzw';

/** One line, with the bits of the first active lanes. */
export function describeExport(wave: WaveName, { target, exec, channels }: ExportRecord): string {
  const lanes = Array.from({ length: 64 }, (_, lane) => lane).filter((lane) => (exec >> BigInt(lane)) & 1n);
  const parts = channels.flatMap((values, channel) => {
    if (values === undefined) return [];
    const shown = lanes.slice(0, SHOWN_LANES).map((lane) => hex((values[lane] ?? 0) >>> 0));
    return `${CHANNELS[channel]} = ${shown.join(', ')}${lanes.length > SHOWN_LANES ? ', ...' : ''}`;
  });
  return [`export ${target} from wave ${describeWave(wave)}, exec ${hex(exec)}`, ...parts].join('; ');
}
