/** Prints kernel descriptors and metadata as the directives that make them. */
import { Document, visit } from 'yaml';
import { readBits, viewOf } from '../../object/bytes';
import type { CodeObject, Kernel } from '../../object/code-object';
import { descriptorFieldsOf } from '../../object/descriptor-fields';
import { KERNEL_CODE_FIELDS } from '../../object/kernel-code-fields';
import { descriptorFieldNames, extraSgprs, mayReplay } from '../builder/descriptor';
import { quoted } from './labels';

/** `sgprsUsed` is how many the kernel's code names; the descriptor keeps only a rounded sum. */
export function printDescriptor(object: CodeObject, kernel: Kernel, bytes: Uint8Array, sgprsUsed: number): string[] {
  const { target } = object.machine;
  const { vgprs, accumOffset } = kernel.descriptor;
  const values = new Map([...descriptorFieldsOf(target).values()].map((field) => [field.name, readBits(bytes, field)]));
  values.set('next_free_vgpr', vgprs);
  if (accumOffset !== undefined) values.set('accum_offset', Math.min(accumOffset, vgprs));
  for (const [name, value] of Object.entries(scalarFields(object, kernel, sgprsUsed))) values.set(name, value);

  const known = descriptorFieldNames(target);
  const fields = [...values].filter(([name]) => known.has(name)).map(([name, value]) => `\t\t.amdhsa_${name} ${value}`);
  return [`\t.amdhsa_kernel ${quoted(kernel.name)}`, ...fields, '\t.end_amdhsa_kernel'];
}

export function printKernelCode(bytes: Uint8Array): string[] {
  const printed = new Set<unknown>([KERNEL_CODE_FIELDS.get('compute_pgm_resource_registers')]);
  const fields = [...KERNEL_CODE_FIELDS].flatMap(([name, field]) => {
    if (printed.has(field)) return [];
    printed.add(field);
    const value = field.width === 64 ? viewOf(bytes).getBigInt64(field.low / 8, true) : readBits(bytes, field);
    return `\t\t${name} = ${value}`;
  });
  return ['\t.amd_kernel_code_t', ...fields, '\t.end_amd_kernel_code_t'];
}

export function printMetadata({ metadata, abi, version }: CodeObject): string[] {
  if (metadata === undefined) return [];
  const document = new Document(metadata.document, { aliasDuplicateObjects: false });
  // Outside double quotes, the assembler would take a `;` or a `//` for the start of a comment.
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'string' && /[^\w.$ :*+-]/.test(node.value)) node.type = 'QUOTE_DOUBLE';
    },
  });
  const text = document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
  const hsaDirective = version > 2 ? 'amdgpu_metadata' : 'amd_amdgpu_hsa_metadata';
  const directive = abi === 'pal' ? 'amdgpu_pal_metadata' : hsaDirective;
  return ['', `\t.${directive}`, `---\n${text}...`, `\t.end_${directive}`];
}

/** As many special registers are reserved as leave room for those that the code names. */
function scalarFields({ targetId }: CodeObject, { descriptor }: Kernel, used: number): Record<string, number> {
  const { target } = targetId;
  const { sgprs } = descriptor;
  if (sgprs === undefined) return { next_free_sgpr: target.limits.sgprs };
  const countWith = (vcc: boolean, flatScratch: boolean): number =>
    sgprs - extraSgprs(target, { vcc, flatScratch, xnack: mayReplay(targetId) });
  const flatScratch = countWith(true, true) >= used;
  const vcc = countWith(true, false) >= used || countWith(true, false) === countWith(false, false);
  return {
    next_free_sgpr: Math.min(target.limits.sgprs, countWith(vcc, flatScratch)),
    reserve_vcc: Number(vcc),
    reserve_flat_scratch: Number(flatScratch),
  };
}
