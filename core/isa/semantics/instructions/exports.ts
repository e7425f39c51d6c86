/** Exports have no graphics pipeline to go to, so they are recorded. */
import { EXPORT_CHANNELS } from '../../families/export';
import { printOperand } from '../../print';
import { Scalar } from '../../registers';
import type { Define } from '../definition';
import type { Step } from '../step';

export function defineExports(define: Define): void {
  define('exp export', recordExport);
}

/** With `compr`, the channels are the halves of two registers. */
function recordExport(step: Step): void {
  const { waveSize } = step.context;
  const target = printOperand(step.operand('exportTarget'), step.context);
  const isCompressed = step.modifier('compr') !== 0;
  const sources = EXPORT_CHANNELS.map((role) => step.operand(role).value);
  step.runOnHost((wave) => {
    const channels = sources.map((source, channel) => {
      if (source.kind !== 'vector') return undefined;
      const words = [...wave.vectors.subarray(source.index * waveSize, (source.index + 1) * waveSize)];
      return isCompressed ? words.map((word) => (word >>> (16 * (channel % 2))) & 0xffff) : words;
    });
    const [low = 0, high = 0] = wave.scalars.subarray(Scalar.execLo, Scalar.execLo + waveSize / 32);
    wave.recordExport({ target, exec: (BigInt(high) << 32n) | BigInt(low), channels });
  });
  for (const [channel, role] of EXPORT_CHANNELS.entries()) {
    const half = isCompressed ? ['.lo', '.hi'][channel % 2] : '';
    if (step.has(role)) step.lines.push({ target: `${target}.${'xyzw'[channel]}`, formula: `${role}${half}` });
  }
}
