import type { Pipeline } from '../../isa/target';
import { CDNA3_RULES, CDNA4_RULES, GCN_RULES } from './gcn-rules';
import { CDNA1_MATRIX_RULES, CDNA2_MATRIX_RULES, CDNA3_MATRIX_RULES, CDNA4_MATRIX_RULES } from './matrix-rules';
import { RDNA1_RULES, RDNA3_5_RULES, RDNA3_RULES, RDNA4_RULES } from './rdna-rules';
import type { Rule } from './rule';

export const RULES: Readonly<Record<Pipeline, readonly Rule[]>> = {
  gcn5: GCN_RULES,
  cdna1: [...GCN_RULES, ...CDNA1_MATRIX_RULES],
  cdna2: [...GCN_RULES, ...CDNA2_MATRIX_RULES],
  cdna3: [...CDNA3_RULES, ...CDNA3_MATRIX_RULES],
  cdna4: [...CDNA4_RULES, ...CDNA4_MATRIX_RULES],
  rdna1: RDNA1_RULES,
  rdna2: [],
  rdna3: RDNA3_RULES,
  'rdna3.5': RDNA3_5_RULES,
  rdna4: RDNA4_RULES,
};
