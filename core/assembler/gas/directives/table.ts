import type { Directive } from '../pass';
import { ANNOTATION_DIRECTIVES } from './annotations';
import { DATA_DIRECTIVES } from './data';
import { KERNEL_DIRECTIVES } from './kernel';
import { KERNEL_CODE_DIRECTIVES } from './kernel-code';
import { MACRO_DIRECTIVES } from './macros';
import { METADATA_DIRECTIVES } from './metadata';
import { SECTION_DIRECTIVES } from './sections';
import { SYMBOL_DIRECTIVES } from './symbols';
import { TARGET_DIRECTIVES } from './target';

/** All but the `.if` family, the fields of a descriptor, and `.cfi_*`. */
export const DIRECTIVES: ReadonlyMap<string, Directive> = new Map(
  Object.entries({
    ...ANNOTATION_DIRECTIVES,
    ...DATA_DIRECTIVES,
    ...KERNEL_DIRECTIVES,
    ...KERNEL_CODE_DIRECTIVES,
    ...MACRO_DIRECTIVES,
    ...METADATA_DIRECTIVES,
    ...SECTION_DIRECTIVES,
    ...SYMBOL_DIRECTIVES,
    ...TARGET_DIRECTIVES,
  }),
);
