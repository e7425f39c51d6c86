/** An export has a bit for each source that isn't `off`. With `compr`, two registers hold the four channels. */
import type { Encoding, OperandSpec } from '../opcode';
import { type Family, getField, setField, writtenWithRole } from './family';

export const EXPORT_CHANNELS = ['src0', 'src1', 'src2', 'src3'] as const;

export const EXPORT: Family = {
  mayBeOff: EXPORT_CHANNELS,

  registerCount(spec, encoding) {
    return spec.role === 'exportTarget' ? undefined : Number(isEnabled(spec, encoding));
  },

  read(spec, encoding) {
    if (spec.role === 'exportTarget' || !encoding.modifiers.compr || !isEnabled(spec, encoding)) return undefined;
    return { kind: 'vector', index: getField(encoding, `vsrc${channelOf(spec) >> 1}`), count: 1 };
  },

  normalize(statement) {
    const [target, first, , second] = statement.operands;
    const isCompressed = statement.modifiers.some(({ name, value }) => name === 'compr' && value !== 0);
    if (!isCompressed || statement.operands.length !== 5 || !target || !first || !second) return statement;
    return { ...statement, operands: [target, first, first, second, second] };
  },

  finish(encoding, placed) {
    const isOn = EXPORT_CHANNELS.map((role) => writtenWithRole(placed, role)?.value.kind !== 'off');
    const enabled = isOn.reduce((mask, flag, channel) => mask | (Number(flag) << channel), 0);
    setField(encoding, 'en', enabled);
    if (!encoding.modifiers.compr) return;
    setField(encoding, 'vsrc1', getField(encoding, 'vsrc2'));
    setField(encoding, 'vsrc2', 0);
    setField(encoding, 'vsrc3', 0);
  },
};

function channelOf(spec: OperandSpec): number {
  return EXPORT_CHANNELS.findIndex((role) => role === spec.role);
}

function isEnabled(spec: OperandSpec, encoding: Encoding): boolean {
  return ((getField(encoding, 'en') >> channelOf(spec)) & 1) === 1;
}
