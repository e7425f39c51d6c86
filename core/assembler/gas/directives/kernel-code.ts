/** The kernel header of version 2 code objects, `.amd_kernel_code_t`. */
import { writeBits, writeInteger } from '../../../object/bytes';
import { KERNEL_CODE_SIZE } from '../../../object/kernel-code';
import { KERNEL_CODE_FIELDS } from '../../../object/kernel-code-fields';
import { didYouMean } from '../../../support/suggest';
import { SourceFault } from '../../builder/fault';
import type { PendingField } from '../../builder/program-builder';
import { constantOf, type Value } from '../../builder/symbol';
import { valueOf } from '../expressions/expression';
import { versionOf } from '../expressions/symbol-scope';
import type { Directives, Pass } from '../pass';
import { Scanner } from '../source/scanner';

/** The header's fields that mean the same as a later descriptor's, which analyses look for under the later names. */
const LATER_NAMES = new Map([
  ['workgroup_group_segment_byte_size', 'group_segment_fixed_size'],
  ['workitem_private_segment_byte_size', 'private_segment_fixed_size'],
  ['kernarg_segment_byte_size', 'kernarg_size'],
  ['user_sgpr_count', 'user_sgpr_count'],
]);

export const KERNEL_CODE_DIRECTIVES: Directives = {
  '.amdgpu_hsa_kernel': (pass, scanner) => {
    const symbol = pass.builder.symbolNamed(scanner.name());
    symbol.type = 'kernelCode';
    pass.builder.version = 2;
    pass.scope.resetRegisterCounts();
  },
  '.amd_kernel_code_t': addHeader,
};

function addHeader(pass: Pass): void {
  const { builder } = pass;
  const { section } = builder;
  const place = pass.place();
  const block = pass.takeBlock(['.end_amd_kernel_code_t']);
  if (section.holdsOnlyZeros) throw new SourceFault('syntax/section', 'a kernel header belongs in a code section');
  const offset = section.size;
  builder.addBytes(new Uint8Array(KERNEL_CODE_SIZE));
  const store = (name: string, value: bigint): void => storeField(section.bytes.subarray(offset), name, value);
  for (const [name, value] of Object.entries(defaultsFor(pass))) store(name, BigInt(value));

  const fields = new Map<string, PendingField>();
  pass.eachLineOf(block, ({ kind, name, text, start, rest }) => {
    if (kind !== 'assignment') throw new Scanner(text, start).expected('a field, = and a value');
    if (!KERNEL_CODE_FIELDS.has(name)) {
      throw new SourceFault(
        'syntax/descriptor',
        `a kernel header has no ${name}${didYouMean(name, [...KERNEL_CODE_FIELDS.keys()])}`,
      );
    }
    const scanner = new Scanner(text, rest);
    const value: Value = valueOf(pass.expression(scanner));
    scanner.expectEnd();
    const field = { value, place: pass.place(scanner.spanFrom(rest)) };
    fields.set(LATER_NAMES.get(name) ?? name, field);
    if (name === 'wavefront_size' && typeof value === 'bigint')
      pass.observed.descriptorWaveSizes.add(value === 5n ? 32 : 64);
    builder.finalSteps.push(() => builder.reporter.attempt(field.place, () => store(name, constantOf(value))));
  });

  const labels = [...builder.symbols.values()].filter(
    (symbol) => symbol.section === section && symbol.offset === offset,
  );
  const symbol = labels.find((label) => label.type === 'kernelCode') ?? labels.find((label) => !label.isTemporary);
  if (symbol === undefined)
    throw new SourceFault('syntax/descriptor', ".amd_kernel_code_t must follow its kernel's label");
  symbol.type = 'kernelCode';
  symbol.binding ??= 'global';
  builder.kernels.push({ form: 'header', symbol, section, offset, place, fields });
}

function defaultsFor({ machine }: Pass): Record<string, number> {
  const [major = 0, minor = 0, stepping = 0] = versionOf(machine.target);
  const isRdna = Number(machine.target.features.has('workgroupProcessors'));
  return {
    amd_code_version_major: 1,
    amd_code_version_minor: 2,
    amd_machine_kind: 1,
    amd_machine_version_major: major,
    amd_machine_version_minor: minor,
    amd_machine_version_stepping: stepping,
    kernel_code_entry_byte_offset: KERNEL_CODE_SIZE,
    wavefront_size: Math.log2(machine.waveSize),
    enable_wavefront_size32: Number(machine.waveSize === 32),
    call_convention: -1,
    kernarg_segment_alignment: 4,
    group_segment_alignment: 4,
    private_segment_alignment: 4,
    enable_wgp_mode: isRdna,
    enable_mem_ordered: isRdna,
    enable_fwd_progress: isRdna,
  };
}

/** As in LLVM, a value is cut to its field's width. */
function storeField(header: Uint8Array, name: string, value: bigint): void {
  const field = KERNEL_CODE_FIELDS.get(name);
  if (field === undefined) return;
  if (field.width === 64) writeInteger(header, field.low / 8, 8, value);
  else writeBits(header, field, Number(BigInt.asUintN(field.width, value)));
}
