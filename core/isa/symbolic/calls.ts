/** Operands that are written as calls: `hwreg(HW_REG_MODE)`, `vmcnt(0) & lgkmcnt(0)`, `gpr_idx(DST)`. */
import type { ImmediateNotation } from '../instruction';
import { catchRefusal, refuse } from '../refusal';
import type { Call, EncodeError } from '../statement';
import type { Target } from '../target';
import { evaluateDelay, evaluateDependencyCounters } from './alu-waits';
import { evaluateHardwareRegister, hardwareRegisterId } from './hardware-registers';
import { GPR_INDEX_MODES } from './immediates';
import { evaluateMessage, isMessageWord } from './messages';
import { requireName } from './named-numbers';
import { evaluateSwizzle } from './swizzle';
import { evaluateWaitCounts } from './wait-counts';

export type CallKind = ImmediateNotation | 'swizzle';

const KINDS: readonly (readonly [RegExp, CallKind])[] = [
  [/^hwreg$/, 'hwreg'],
  [/^sendmsg$/, 'sendmsg'],
  [/^(vm|exp|lgkm)cnt(_sat)?$/, 'waitcnt'],
  [/^depctr_/, 'depctr'],
  [/^inst(id[01]|skip)$/, 'delay'],
  [/^gpr_idx$/, 'gprIndexMode'],
  [/^swizzle$/, 'swizzle'],
];

/** The kind of operand that a function of this name builds. */
export function callKind(name: string): CallKind | undefined {
  return KINDS.find(([pattern]) => pattern.test(name))?.[1];
}

/** Whether a word among a call's arguments is one of that function's own names, rather than a symbol. */
export function isCallKeyword(kind: CallKind, word: string, position: number, target: Target): boolean {
  if (kind === 'hwreg') return hardwareRegisterId(word, target) !== undefined;
  if (kind === 'sendmsg') return isMessageWord(word, target);
  return kind === 'delay' || kind === 'gprIndexMode' || (kind === 'swizzle' && position === 0);
}

/** The number that the calls of one operand stand for. Only counters and delays come several to an operand. */
export function evaluateCalls(calls: readonly Call[], target: Target): number | { readonly error: EncodeError } {
  return catchRefusal(() => evaluate(calls, target));
}

function evaluate(calls: readonly Call[], target: Target): number {
  const [call, second] = calls;
  if (call === undefined) return 0;
  const kind = callKind(call.name);
  if (kind === 'waitcnt') return evaluateWaitCounts(calls, target);
  if (kind === 'depctr') return evaluateDependencyCounters(calls, target);
  if (kind === 'delay') return evaluateDelay(calls);

  if (second !== undefined) refuse(second, 'operand', `nothing can be joined to ${call.name}()`);
  if (kind === 'hwreg') return evaluateHardwareRegister(call, target);
  if (kind === 'sendmsg') return evaluateMessage(call, target);
  if (kind === 'swizzle') return evaluateSwizzle(call);
  if (kind === undefined) refuse(call, 'name', `${call.name}() is not a kind of operand`);
  const modes = call.arguments.map((name) => requireName(call, 'an indexed operand', GPR_INDEX_MODES, name));
  return modes.reduce((bits, mode) => bits | (1 << mode), 0);
}
