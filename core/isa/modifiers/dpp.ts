/** The lane patterns of DPP. */
import { hex, listOf } from '../../support/wording';
import { refuse } from '../refusal';
import type { Target } from '../target';
import { type ModifierSyntax, numberIn, packLanes, printLanes } from './syntax';

/** `name:first` has the code `code`, and so on up to `name:last`. Without `first` the name stands alone. */
interface Control {
  readonly name: string;
  readonly code: number;
  readonly first?: number;
  readonly last?: number;
  readonly isOn?: (target: Target) => boolean;
}

const FIRST_CONTROL = 0x100;

const crossesRows = (target: Target): boolean => target.generation === 'gfx9';
const staysInRows = (target: Target): boolean => !crossesRows(target);

const CONTROLS: readonly Control[] = [
  { name: 'row_shl', code: 0x101, first: 1, last: 15 },
  { name: 'row_shr', code: 0x111, first: 1, last: 15 },
  { name: 'row_ror', code: 0x121, first: 1, last: 15 },
  { name: 'wave_shl', code: 0x130, first: 1, isOn: crossesRows },
  { name: 'wave_rol', code: 0x134, first: 1, isOn: crossesRows },
  { name: 'wave_shr', code: 0x138, first: 1, isOn: crossesRows },
  { name: 'wave_ror', code: 0x13c, first: 1, isOn: crossesRows },
  { name: 'row_mirror', code: 0x140 },
  { name: 'row_half_mirror', code: 0x141 },
  { name: 'row_bcast', code: 0x142, first: 15, isOn: crossesRows },
  { name: 'row_bcast', code: 0x143, first: 31, isOn: crossesRows },
  { name: 'row_newbcast', code: 0x150, first: 0, last: 15, isOn: (target) => target.features.has('wideDpp') },
  { name: 'row_share', code: 0x150, first: 0, last: 15, isOn: staysInRows },
  { name: 'row_xmask', code: 0x160, first: 0, last: 15, isOn: staysInRows },
];

export const DPP_CONTROL: ModifierSyntax = {
  parse(written, _spec, { machine: { target }, opcode }) {
    const { name, value } = written;
    const isWide = opcode.operands.some(({ type, counts }) => type !== 'laneMask' && counts[64] > 1);
    if (isWide && target.features.has('wideDpp') && name !== 'row_newbcast') {
      refuse(written, 'modifier', 'DPP on 64 bits works only with row_newbcast');
    }
    if (name === 'quad_perm') return packLanes(written, 4, 2);

    const available = controlsOf(target);
    const named = available.filter((control) => control.name === name);
    const control = named.find(({ first }) => first === value) ?? (named.length === 1 ? named[0] : undefined);
    if (control !== undefined) {
      const { code, first, last = first ?? 0 } = control;
      if (first === undefined && value !== undefined) refuse(written, 'modifier', `${name} takes no value`);
      return first === undefined ? code : code + numberIn(written, first, last) - first;
    }
    if (named.length > 0) refuse(written, 'range', `${name} must be ${named.map(({ first }) => first).join(' or ')}`);
    const names = listOf(['quad_perm', ...new Set(available.map((other) => other.name))], 'and');
    return refuse(written, 'modifier', `${target.name} has no ${name}: its DPP patterns are ${names}`);
  },

  print(value, _spec, { machine }) {
    if (value < FIRST_CONTROL) return `quad_perm:${printLanes(value, 4, 2)}`;
    const control = controlsOf(machine.target).find(
      ({ code, first = 0, last = first }) => value >= code && value <= code + last - first,
    );
    if (control === undefined) return `dpp_ctrl:${hex(value)}`;
    return control.first === undefined ? control.name : `${control.name}:${control.first + value - control.code}`;
  },
};

export const DPP8: ModifierSyntax = {
  parse: (written) => packLanes(written, 8, 3),
  print: (value) => `dpp8:${printLanes(value, 8, 3)}`,
};

export const BOUND_CONTROL: ModifierSyntax = {
  // Older assemblers wrote the set bit as `bound_ctrl:0`, and before gfx11 that spelling still sets it.
  parse(written, _spec, { machine: { target } }) {
    const value = written.value === undefined ? 1 : numberIn(written, 0, 1);
    return target.generation === 'gfx9' || target.generation === 'gfx10' ? 1 : value;
  },
  print: (value) => (value === 0 ? '' : 'bound_ctrl:1'),
};

function controlsOf(target: Target): Control[] {
  return CONTROLS.filter(({ isOn }) => isOn?.(target) ?? true);
}
