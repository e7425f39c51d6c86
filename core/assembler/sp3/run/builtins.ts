/** The names and functions that SP3 has without being told. */
import { isRegisterFile, readRegisterName } from '../../../isa/register-names';
import type { ModifierArgument, Span } from '../../../isa/statement';
import { evaluateCalls } from '../../../isa/symbolic/calls';
import { hardwareRegisterId } from '../../../isa/symbolic/hardware-registers';
import { VERSION_SYMBOLS } from '../../../isa/symbolic/immediates';
import { namedNumbers } from '../../../isa/symbolic/named-numbers';
import type { Target } from '../../../isa/target';
import { SourceFault } from '../../builder/fault';
import type { CallExpression, Name } from '../syntax/tree';
import type { Pass } from './pass';
import { requireOnTarget } from './registers';
import { isKind, isNumber, modify, requireInteger, type Value, wrongType } from './values';

/** AMD's names for hardware registers that LLVM calls otherwise, or lacks on some targets. */
const HARDWARE_REGISTERS = namedNumbers(
  'HW_REG_',
  `18:SQ_SHADER_TMA_LO 19:SQ_SHADER_TMA_HI 18:SHADER_TMA_LO 19:SHADER_TMA_HI
   20:SHADER_FLAT_SCRATCH_LO 21:SHADER_FLAT_SCRATCH_HI 22:SHADER_XNACK_MASK 28:IB_STS2`,
);

const CONSTANTS = new Map([
  ...HARDWARE_REGISTERS,
  ...VERSION_SYMBOLS,
  ...namedNumbers('SQ_WAVE_IB_STS_', '5:RCNT_SIZE 1:FIRST_REPLAY_SIZE'),
]);

export const BUILTIN_FUNCTIONS = new Map<string, (value: Value) => Value>([
  ['abs', absolute],
  ['neg', (value) => modify(value, { neg: !(isKind(value, 'modified') && value.neg) })],
  ['sext', (value) => modify(value, { sext: true })],
  ['lit', (value) => modify(value, { forceLiteral: true })],
]);

export function absolute(value: Value): Value {
  if (!isNumber(value)) return modify(value, { abs: true, neg: false });
  return value < 0 ? -value : value;
}

export function builtinValue(pass: Pass, span: Name): Value | undefined {
  const { name } = span;
  const [, whole = name, half] = name.includes('.') ? (/^(.+)\.([lh])$/.exec(name) ?? []) : [];
  if (half !== undefined) {
    const register = pass.scope.find(whole)?.content ?? builtinValue(pass, { ...span, name: whole });
    const isSingle = typeof register === 'object' && register.kind === 'vector' && register.count === 1;
    return isSingle ? { ...register, half: half === 'h' ? 'high' : 'low' } : undefined;
  }
  // `a` is too common a name to mean LLVM's accumulators when its `var` is missing.
  if (isRegisterFile(name) && name !== 'a') return { kind: 'file', file: name };
  const register = readRegisterName(name, pass.target);
  if (typeof register === 'object') return register;
  if (register !== undefined)
    return requireOnTarget(pass, span, (target) => readRegisterName(name, target) ?? register);
  if (name === 'off') return { kind: 'off' };
  const constant = CONSTANTS.get(name) ?? hardwareRegisterId(name, pass.target);
  return constant === undefined ? undefined : BigInt(constant);
}

/** `hwreg()`, `sendmsg()`, `vmcnt()` and the like give the number that the instruction takes. */
export function symbolicValue(pass: Pass, call: CallExpression, values: readonly ModifierArgument[]): bigint {
  const calls = [{ name: call.callee.name, arguments: values, start: call.start, end: call.end }];
  const result = evaluateCalls(calls, pass.target);
  if (typeof result === 'number') return BigInt(result);
  pass.misfits.set(pass.line, (target: Target) => typeof evaluateCalls(calls, target) === 'number');
  throw new SourceFault(result.error.code, result.error.message, result.error);
}

/** One field of `{ version: UC_VERSION_GFX11, w64: 1 }`, in its place. */
export function versionField(name: string, value: Value, span: Span): bigint {
  const unit = name === 'version' ? 1 : VERSION_SYMBOLS.get(`UC_VERSION_${name.toUpperCase()}_BIT`);
  if (unit === undefined)
    throw new SourceFault('syntax/name', `the fields are version, w32, w64 and mdp, not ${name}`, span);
  return requireInteger(value, name, span) * BigInt(unit);
}

export function toArgument(value: Value, what: string, span: Span): ModifierArgument {
  if (typeof value === 'string') return value;
  if (typeof value === 'bigint') return Number(value);
  throw wrongType(`${what} takes integers`, value, span);
}
