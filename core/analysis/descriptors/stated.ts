/** Diagnostics about a number that a descriptor or the metadata states. */
import type { StatedValue } from '../../assembler/assembly';
import type { Diagnostic, Fix, SourceRange } from '../../support/diagnostic';
import { diagnosticOf, type Finding } from '../report';
import type { Routine } from '../routine';

/** `field` is a descriptor's, such as `next_free_vgpr`, or with a leading dot the metadata's. */
export interface Correction {
  readonly field: string;
  readonly value: number;
}

/** The first correction's field is the one to blame. */
export type Corrections = readonly [Correction, ...Correction[]];

type Complaint = Pick<Finding, 'severity' | 'code' | 'message'>;

export function statedValue({ source: { kernel } }: Routine, field: string): StatedValue | undefined {
  return field.startsWith('.') ? kernel?.metadataFields.get(field) : kernel?.fields.get(field);
}

/** Shows at the instruction that needs more than the descriptor gives. */
export function atInstruction(
  routine: Routine,
  index: number,
  complaint: Complaint,
  corrections?: Corrections,
): Diagnostic {
  const diagnostic = diagnosticOf(routine, { ...complaint, index });
  const range = (corrections && statedValue(routine, corrections[0].field)?.range) ?? routine.source.kernel?.range;
  const related = [...(range ? [{ range, message: "in the kernel's descriptor" }] : []), ...(diagnostic.related ?? [])];
  return { ...diagnostic, related, fix: corrections && fixFor(routine, corrections) };
}

export function atField(routine: Routine, complaint: Complaint, correction: Correction): Diagnostic {
  const range = statedValue(routine, correction.field)?.range ?? routine.source.kernel?.range ?? routine.source.range;
  return { ...complaint, range, fix: fixFor(routine, [correction]) };
}

/** A value that a macro writes is not this kernel's alone, so it gets no fix. */
function fixFor(routine: Routine, corrections: Corrections): Fix | undefined {
  const edits = corrections.flatMap(({ field, value }) => {
    const stated = statedValue(routine, field);
    // A value that SP3 works out has the shader's name for its place.
    const isImplied = routine.assembly.dialect === 'sp3' && isSameStart(stated?.range, routine.source.kernel?.range);
    return stated === undefined || stated.inMacro || isImplied ? [] : [{ range: stated.range, text: String(value) }];
  });
  const changes = corrections.map(({ field, value }) => `${spellingOf(field, routine)} to ${value}`);
  return edits.length === corrections.length ? { title: `Set ${changes.join(' and ')}`, edits } : undefined;
}

function spellingOf(field: string, { assembly }: Routine): string {
  if (assembly.dialect === 'sp3') return field.replace(/next_free_(.*)/, '$1_count');
  return field.startsWith('.') ? field : `.amdhsa_${field}`;
}

function isSameStart(one: SourceRange | undefined, other: SourceRange | undefined): boolean {
  return one?.line === other?.line && one?.column === other?.column;
}
