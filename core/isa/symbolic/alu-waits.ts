/** The operands of `s_waitcnt_depctr` (later `s_wait_alu`) and of `s_delay_alu`. */
import { type Field, parseField, readField, writeField } from '../formats/field';
import { refuse, requireRange } from '../refusal';
import type { Call } from '../statement';
import type { Target } from '../target';
import { type NamedNumbers, nameOfNumber, namesInOrder, requireName } from './named-numbers';

const DEPENDENCY_COUNTERS = 'hold_cnt=7 sa_sdst=0 va_vdst=15:12 va_sdst=11:9 va_ssrc=8 va_vcc=1 vm_vsrc=4:2'
  .split(' ')
  .map((text) => parseField(`depctr_${text}`));

const DELAY_FIELDS = ['instid0=3:0', 'instskip=6:4', 'instid1=10:7'].map(parseField);
const SKIPS = namesInOrder('', 'SAME NEXT SKIP_1 SKIP_2 SKIP_3 SKIP_4');
const DEPENDENCIES = namesInOrder(
  '',
  `NO_DEP VALU_DEP_1 VALU_DEP_2 VALU_DEP_3 VALU_DEP_4 TRANS32_DEP_1 TRANS32_DEP_2 TRANS32_DEP_3 FMA_ACCUM_CYCLE_1
   SALU_CYCLE_1 SALU_CYCLE_2 SALU_CYCLE_3`,
);

/** How many operations the operand lets remain on one counter, such as `va_vdst`. */
export function dependencyCount(operand: number, counter: string): number | undefined {
  const field = DEPENDENCY_COUNTERS.find(({ name }) => name === `depctr_${counter}`);
  return field && readField(field, [operand]);
}

/** Nothing if the operand has bits outside the counters. */
export function printDependencyCounters(operand: number, target: Target): string | undefined {
  const counters = dependencyCountersOf(target);
  if ((operand & ~maskOf(counters)) !== 0) return undefined;
  const waited = counters.filter((field) => readField(field, [operand]) !== 2 ** field.width - 1);
  return (waited.length > 0 ? waited : counters)
    .map((field) => `${field.name}(${readField(field, [operand])})`)
    .join(' ');
}

export function evaluateDependencyCounters(calls: readonly Call[], target: Target): number {
  const counters = dependencyCountersOf(target);
  const words = [maskOf(counters)];
  calls.forEach((call, position) => {
    const field = fieldCalled(call, counters);
    if (calls.findIndex(({ name }) => name === call.name) < position) {
      refuse(call, 'operand', `${call.name} is given twice`);
    }
    writeField(field, words, requireRange(call, call.name, call.arguments[0], 0, 2 ** field.width - 1));
  });
  return words[0] ?? 0;
}

/** Nothing if the operand is 0 or has a value without a name. */
export function printDelay(operand: number): string | undefined {
  const terms = DELAY_FIELDS.filter((field) => readField(field, [operand]) !== 0).map((field) => {
    const name = nameOfNumber(delayNames(field), readField(field, [operand]));
    return name && `${field.name}(${name})`;
  });
  const isNamed = terms.length > 0 && !terms.includes(undefined) && (operand & ~maskOf(DELAY_FIELDS)) === 0;
  return isNamed ? terms.join(' | ') : undefined;
}

export function evaluateDelay(calls: readonly Call[]): number {
  const words = [0];
  for (const call of calls) {
    const field = fieldCalled(call, DELAY_FIELDS);
    writeField(field, words, requireName(call, `a value of ${call.name}`, delayNames(field), call.arguments[0]));
  }
  return words[0] ?? 0;
}

function dependencyCountersOf(target: Target): readonly Field[] {
  return DEPENDENCY_COUNTERS.filter(({ name }) => name !== 'depctr_hold_cnt' || target.features.has('holdCounter'));
}

function delayNames(field: Field): NamedNumbers {
  return field.name === 'instskip' ? SKIPS : DEPENDENCIES;
}

function fieldCalled(call: Call, fields: readonly Field[]): Field {
  const field = fields.find(({ name }) => name === call.name);
  if (field === undefined) {
    refuse(call, 'name', `${call.name} is not one of ${fields.map(({ name }) => name).join(', ')}`);
  }
  if (call.arguments.length !== 1) refuse(call, 'operand', `${call.name} takes one argument`);
  return field;
}

function maskOf(fields: readonly Field[]): number {
  const words = [0];
  for (const field of fields) writeField(field, words, -1);
  return words[0] ?? 0;
}
