/** The counters that `s_waitcnt` packs into its operand. */
import { memoize } from '../../support/memoize';
import { type Field, parseField, readField, writeField } from '../formats/field';
import { refuse, requireRange } from '../refusal';
import type { Call } from '../statement';
import type { Generation, Target } from '../target';

export type WaitCounter = 'vmcnt' | 'expcnt' | 'lgkmcnt';

export type WaitCounts = Readonly<Record<WaitCounter, number>>;

const COUNTERS: readonly WaitCounter[] = ['vmcnt', 'expcnt', 'lgkmcnt'];

const SINCE_GFX11 = counterFields('15:10', '2:0', '9:4');

const FIELDS: Record<Generation, Record<WaitCounter, Field>> = {
  gfx9: counterFields('3:0,15:14', '6:4', '11:8'),
  gfx10: counterFields('3:0,15:14', '6:4', '13:8'),
  gfx11: SINCE_GFX11,
  gfx12: SINCE_GFX11,
};

export function decodeWaitCounts(operand: number, target: Target): WaitCounts {
  const read = (counter: WaitCounter): number => readField(FIELDS[target.generation][counter], [operand]);
  return { vmcnt: read('vmcnt'), expcnt: read('expcnt'), lgkmcnt: read('lgkmcnt') };
}

/** A counter at its maximum isn't waited for. */
export const maximumWaitCounts = memoize((target: Target): WaitCounts => decodeWaitCounts(0xffff, target));

function encodeWaitCounts(counts: Partial<WaitCounts>, target: Target): number {
  const words = [0];
  for (const counter of COUNTERS) writeField(FIELDS[target.generation][counter], words, counts[counter] ?? -1);
  return words[0] ?? 0;
}

/** Nothing if the operand has bits outside the counters, which this form would lose. */
export function printWaitCounts(operand: number, target: Target): string | undefined {
  const counts = decodeWaitCounts(operand, target);
  if (encodeWaitCounts(counts, target) !== operand) return undefined;
  const maximum = maximumWaitCounts(target);
  const waited = COUNTERS.filter((counter) => counts[counter] !== maximum[counter]);
  return (waited.length > 0 ? waited : COUNTERS).map((counter) => `${counter}(${counts[counter]})`).join(' ');
}

/** `vmcnt_sat(n)` takes the maximum where `n` is too large. */
export function evaluateWaitCounts(calls: readonly Call[], target: Target): number {
  const maximum = maximumWaitCounts(target);
  const counts: Partial<Record<WaitCounter, number>> = {};
  for (const call of calls) {
    const counter = COUNTERS.find((name) => call.name === name || call.name === `${name}_sat`);
    if (counter === undefined) refuse(call, 'operand', `${call.name} is no counter: use vmcnt, expcnt or lgkmcnt`);
    const value = call.arguments.length === 1 ? call.arguments[0] : undefined;
    const saturates = call.name !== counter && typeof value === 'number' && (value < 0 || value > maximum[counter]);
    counts[counter] = saturates ? maximum[counter] : requireRange(call, counter, value, 0, maximum[counter]);
  }
  return encodeWaitCounts(counts, target);
}

function counterFields(vector: string, exports: string, others: string): Record<WaitCounter, Field> {
  return {
    vmcnt: parseField(`vmcnt=${vector}`),
    expcnt: parseField(`expcnt=${exports}`),
    lgkmcnt: parseField(`lgkmcnt=${others}`),
  };
}
