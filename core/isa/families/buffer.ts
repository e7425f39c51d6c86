import { fieldNamed } from '../formats/format';
import { refuse } from '../refusal';
import { type Family, nonNegativeRange } from './family';

export const BUFFER: Family = {
  mayBeOff: ['vaddr'],

  isPresent: (spec, { modifiers }) => !(spec.role === 'vdst' && modifiers.lds),

  registerCount(spec, { modifiers, machine }) {
    if (spec.role === 'vaddr') return (modifiers.idxen ?? 0) + (modifiers.offen ?? 0);
    if (spec.role === 'vdst' || spec.role === 'data0') return spec.counts[machine.waveSize] + (modifiers.tfe ?? 0);
    return undefined;
  },

  explain(spec, { modifiers }) {
    if (spec.role === 'vaddr') return 'the address has one register for idxen and one for offen';
    if (spec.role !== 'vdst') return undefined;
    if (modifiers.lds) return 'with lds the data goes to LDS, not to a register';
    return modifiers.tfe ? 'tfe adds a register for the status' : undefined;
  },

  finish({ modifiers }, _placed, statement) {
    if (!modifiers.lds || !modifiers.tfe) return;
    refuse(statement.modifiers.at(-1) ?? statement.mnemonicSpan, 'modifier', 'a load to LDS has no register for tfe');
  },

  offsetRange({ layout }, target) {
    const { width } = fieldNamed(layout, 'offset');
    return target.generation === 'gfx12' ? nonNegativeRange(width) : [0, 2 ** width - 1];
  },
};
