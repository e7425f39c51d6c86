import { fieldNamed } from '../formats/format';
import { type Encoding, modifierNamed, type Opcode } from '../opcode';
import { codeOfSpecial } from '../operand-codes';
import { refuse } from '../refusal';
import type { Target } from '../target';
import { type Family, getField, nonNegativeRange, setField, signedRange, writtenWithRole } from './family';

/** Means "no scalar base" where there is no `null`, and "no address at all" in RDNA 2's scratch instructions. */
const ALL_ONES = 0x7f;

export const FLAT: Family = {
  isPresent(spec, { opcode, modifiers }) {
    if (spec.role !== 'vdst') return true;
    if (opcode.access !== 'atomic') return !modifiers.lds;
    return ((modifiers.glc ?? modifiers.sc0 ?? modifiers.th ?? 0) & 1) === 1;
  },

  explain(spec, { opcode, modifiers }) {
    if (spec.role !== 'vdst') return undefined;
    if (opcode.access === 'atomic') return `an atomic has a destination exactly when it has ${returnModifier(opcode)}`;
    return modifiers.lds ? 'with lds the data goes to LDS, not to a register' : undefined;
  },

  offsetRange: (opcode, target) =>
    (target.generation === 'gfx12' ? signedRange : nonNegativeRange)(offsetWidth(opcode)),
};

export const GLOBAL: Family = {
  ...FLAT,
  mayBeOff: ['saddr'],
  offsetRange: (opcode) => signedRange(offsetWidth(opcode)),

  registerCount(spec, encoding) {
    if (spec.role === 'saddr') return hasScalarBase(encoding) ? 2 : 0;
    if (spec.role === 'vaddr') return hasScalarBase(encoding) ? 1 : 2;
    return undefined;
  },

  explain(spec, encoding) {
    if (spec.role !== 'vaddr') return FLAT.explain?.(spec, encoding);
    return hasScalarBase(encoding) ? 'beside a scalar base it is an offset' : "with 'off' it is the whole address";
  },

  finish(encoding, placed) {
    if (writtenWithRole(placed, 'saddr')?.value.kind !== 'off') return;
    setField(encoding, 'saddr', noBaseCode(encoding.machine.target));
  },
};

export const SCRATCH: Family = {
  ...FLAT,
  mayBeOff: ['vaddr', 'saddr'],
  offsetRange: (opcode) => signedRange(offsetWidth(opcode)),

  registerCount(spec, encoding) {
    if (spec.role === 'saddr') return hasScalarBase(encoding) ? 1 : 0;
    if (spec.role !== 'vaddr') return undefined;
    const { target } = encoding.machine;
    if (target.features.has('scratchWithBothAddresses')) return getField(encoding, 'addr.enable');
    return getField(encoding, 'saddr') === noBaseCode(target) ? 1 : 0;
  },

  finish(encoding, placed) {
    const { target } = encoding.machine;
    const base = writtenWithRole(placed, 'saddr');
    if (base === undefined) return;
    const hasVector = writtenWithRole(placed, 'vaddr')?.value.kind !== 'off';
    const hasScalar = base.value.kind !== 'off';
    if (!hasScalar) setField(encoding, 'saddr', noBaseCode(target));

    if (target.features.has('scratchWithBothAddresses')) {
      setField(encoding, 'addr.enable', Number(hasVector));
    } else if (hasVector && hasScalar) {
      refuse(base, 'operand', `on ${target.name} a scratch address is in a VGPR or in an SGPR: make the other one off`);
    } else if (!hasVector && !hasScalar) {
      // LLVM lets RDNA 1 do without an address too when the data goes to LDS.
      const isLdsLoadWithNull = encoding.modifiers.lds === 1 && noBaseCode(target) !== ALL_ONES;
      if (!target.features.has('scratchWithoutAddress') && !isLdsLoadWithNull) {
        refuse(base, 'operand', `on ${target.name} a scratch access needs an address in a VGPR or in an SGPR`);
      }
      setField(encoding, 'saddr', ALL_ONES);
    }
  },
};

function offsetWidth({ layout }: Opcode): number {
  return fieldNamed(layout, 'offset').width;
}

function noBaseCode(target: Target): number {
  return codeOfSpecial('null', target) ?? ALL_ONES;
}

function hasScalarBase(encoding: Encoding): boolean {
  const code = getField(encoding, 'saddr');
  return code !== ALL_ONES && code !== noBaseCode(encoding.machine.target);
}

function returnModifier(opcode: Opcode): string {
  if (modifierNamed(opcode, 'th')) return 'th:TH_ATOMIC_RETURN';
  return modifierNamed(opcode, 'sc0') ? 'sc0' : 'glc';
}
