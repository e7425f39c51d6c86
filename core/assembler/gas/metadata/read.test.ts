import { expect, test } from 'vitest';
import { assembleSource, messagesOf } from '../../../../test-support/assembler';

const YAML = `---
amdhsa.kernels:
  - .args:
      - .name: y
        .offset: 0
        .size: 8
        .value_kind: global_buffer
      - .offset: 0x8
        .size: 4
        .value_kind: by_value
    .name: first
    .symbol: first.kd
    .kernarg_segment_size: 12
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8
    .vgpr_count: 4
    .max_flat_workgroup_size: 256
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
  - .name: second
    .symbol: 'second.kd'
    .kernarg_segment_size: 4
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 8 # a comment
    .vgpr_count: 4
    .max_flat_workgroup_size: 256
    .args:
      - { .size: 4, .offset: 0, .value_kind: by_value, .name: n }
amdhsa.version: [1, 2]
...`;

const block = (yaml: string) => `.amdgpu_metadata\n${yaml}\n.end_amdgpu_metadata\n`;
const metadataOf = (yaml: string) => assembleSource(block(yaml)).codeObject().metadata;

test('kernels and their arguments are read with their types', () => {
  expect(messagesOf(block(YAML))).toEqual([]);
  expect(metadataOf(YAML)?.kernels).toMatchObject([
    {
      name: 'first',
      requiredWorkgroupSize: [64, 1, 1],
      args: [
        { name: 'y', valueKind: 'global_buffer' },
        { offset: 8, name: undefined },
      ],
    },
    { symbol: 'second.kd', sgprCount: 8, args: [{ name: 'n', size: 4 }] },
  ]);
});

test('an unknown key is kept, and changes nothing else', () => {
  const extended = metadataOf(
    YAML.replace('amdhsa.version', 'custom: { tiles: [2, -3], fast: true, id: "7" }\namdhsa.version'),
  );
  expect(extended?.kernels).toEqual(metadataOf(YAML)?.kernels);
  expect(extended?.document).toMatchObject({ custom: { tiles: [2, -3], fast: true, id: '7' } });
});

test('lost indentation costs a hint, whose fix brings it back', () => {
  const lines = block(YAML.replace(/^ +/gm, '')).split('\n');
  const assembly = assembleSource(lines.join('\n'));
  expect(assembly.elf()).toEqual(assembleSource(block(YAML)).elf());
  expect(assembly.diagnostics).toMatchObject([{ severity: 'hint', code: 'syntax/metadata-indentation' }]);
  for (const { range, text } of assembly.diagnostics[0]?.fix?.edits ?? [])
    lines[range.line] = text + lines[range.line]?.slice(range.endColumn);
  expect(lines.join('\n')).toBe(block(YAML));
});

test.each([
  ['.size: 8', '.size: eight', '7: .size must be an integer'],
  ['.size: 8', '.size: true', '7: .size must be an integer'],
  ['global_buffer', 'global_bufer', "8: 'global_bufer' is not a value for .value_kind; did you mean global_buffer?"],
  ['    .sgpr_count: 8\n', '', '4: an item of amdhsa.kernels needs .sgpr_count'],
  ['[1, 2]', '[1]', '38: amdhsa.version must have 2 items'],
  ['[1, 2]', '&loop [*loop]', "2: the metadata's aliases refer to themselves, or expand past the limit"],
  ['[1, 2]', '[1, 2', expect.stringMatching(/the metadata is not YAML/)],
])('%s changed to %s', (from, to, message) => expect(messagesOf(block(YAML.replace(from, to)))).toEqual([message]));

test("version 2's metadata gives offsets by alignment", () => {
  const { kernels } =
    assembleSource(`.amd_amdgpu_hsa_metadata
{ Version: [ 1, 0 ],
  Kernels:
  - { Name: k, SymbolName: 'k@kd', CodeProps: { KernargSegmentSize: 16 }
      Args:
      - { Name: n, Size: 4, Align: 4, ValueKind: ByValue, ValueType: I32 }
      - { Name: p, Size: 8, Align: 8, ValueKind: HiddenGlobalOffsetX }
    }
}
.end_amd_amdgpu_hsa_metadata`).codeObject().metadata ?? {};
  expect(kernels).toMatchObject([
    {
      kernargSegmentSize: 16,
      args: [
        { offset: 0, valueType: 'i32' },
        { offset: 8, valueKind: 'hidden_global_offset_x' },
      ],
    },
  ]);
});
