import { expect, test } from 'vitest';
import { bare, calls, scale } from '../../test-support/debug-launches';
import { check } from '../../test-support/debug-transcript';

const atTheMultiply = `
  > break v_mul_f32 if v1 == 148
  > start
  breakpoint in (2,0,0)/0 lane 20: v_mul_f32 v[vgprValue], s8, v[vgprValue]`;

test('scopes show the focused lane, and a vector register opens to all lanes', () =>
  check(
    scale(),
    `${atTheMultiply}
    > open
    Vector registers
    Scalar registers
    State
    Buffers
    > open Vector registers 0 4
    v0 = 20 (0x14)
    v1 = 148 (0x94)
    v2 = 0x43140000 (f32 148)
    v3 = 592 (0x250)
    > open Vector registers/v1 20 3
    lane 20 = 148 (0x94)
    lane 21 = 149 (0x95)
    lane 22 = 150 (0x96) (inactive)
    > open Scalar registers 8 2
    s8 = 0x40200000 (f32 2.5)
    s9 = 150 (0x96)
    > open State 0 5
    EXEC = 0x003fffff (lanes 0-21)
    VCC = 0x00000000 (no lanes)
    SCC = 0
    M0 = 0
    PC = ADDRESS (scale.s:22)
    > open Buffers/y 126 3
    [126] = 315
    [127] = 317.5
    [128] = 0`,
  ));

test('each lane has its own scratch', () =>
  check(
    bare(`main:
      scratch_store_b32 off, v0, off offset:4
      s_endpgm
      .rodata
      .amdhsa_kernel main
        .amdhsa_private_segment_fixed_size 8
        .amdhsa_enable_private_segment 1
        .amdhsa_next_free_vgpr 1
        .amdhsa_next_free_sgpr 1
      .end_amdhsa_kernel`),
    `> break s_endpgm if v0 == 9
    > start
    breakpoint in (0,0,0)/0 lane 9: s_endpgm
    > private_lane#0 = 5
    5
    > private_lane#0.u64
    38654705669
    > private_lane#0[0:1]@3
    {0, 3}
    > open Buffers/Scratch/[1] 30 2
    lane 30 = 30 (0x1e)
    lane 31 = 31 (0x1f)`,
  ));

test('accumulation registers have a scope where the code uses them', () =>
  check(
    bare('v_accvgpr_write_b32 a1, -2\ns_endpgm', { target: 'gfx90a' }),
    `> break s_endpgm
    > start
    breakpoint in (0,0,0)/0 lane 0: s_endpgm
    > open Accumulation registers
    a0 = 0
    a1 = 4294967294 (0xfffffffe, -2)`,
  ));

test("every row's evaluateName gives the row's value", async () => {
  const user = await check(scale(), atTheMultiply);
  const request = user.client.request.bind(user.client);
  const visit = async (variablesReference: number) => {
    for (const row of (await request('variables', { variablesReference, count: 10 })).variables) {
      expect(await user.value(row.evaluateName)).toBe(row.value);
      if (row.variablesReference) await visit(row.variablesReference);
    }
  };
  for (const scope of (await request('scopes', { frameId: user.frameId })).scopes)
    await visit(scope.variablesReference);
  await visit((await request('evaluate', { expression: 'v1 * 2 + 1', context: 'watch' })).variablesReference);
});

test('registers and memory can be changed', () =>
  check(
    scale(),
    `${atTheMultiply}
    > set Vector registers/v2/lane 21 = 4.0
    0x40800000 (f32 4)
    > set Scalar registers/s8 = 0x40400000 (f32 2.5)
    0x40400000 (f32 3)
    > set State/EXEC = exec & ~1
    0x003ffffe (lanes 1-21)
    > set Buffers/y/[128] = -1
    -1
    > set State/PC = 0
    error: only a register or a single value in memory can be changed
    > set State/SCC = 2
    error: SCC is 0 or 1
    > v2 = 1 << 32
    error: 4294967296 does not fit in 32 bits
    > *pc = 0
    error: ADDRESS holds instructions, which can't be changed while they run
    > next
    step in (2,0,0)/0 lane 20: global_store_b32 v3, v[vgprValue], s[6:7]
    > next
    step in (2,0,0)/0 lane 20: s_nop 0
    > y[148:149]
    {444, 12}
    > y[128]
    -1`,
  ));

test('info lanes and info registers', async () => {
  const user = await check(scale(), atTheMultiply);
  const lanes = (await user.act('info lanes'))[0].split('\n');
  expect(lanes.slice(21, 24)).toEqual([
    '*  20  active    AMDGPU Lane 1:1:1:5/20 (2,0,0)[20,0,0]',
    '   21  active    AMDGPU Lane 1:1:1:5/21 (2,0,0)[21,0,0]',
    '   22  inactive  AMDGPU Lane 1:1:1:5/22 (2,0,0)[22,0,0]',
  ]);
  expect((await user.act('info reg'))[0]).toMatch(/^ttmp9 +2$/m);
});

test('the console completes commands, names and members', () =>
  check(
    scale(),
    `${atTheMultiply}
    > complete fo
    focus
    > complete info l
    info lanes, info locals
    > complete v1 + vg
    v1 + vgprIndex, v1 + vgprValue
    > complete blockIdx.
    blockIdx.x, blockIdx.y, blockIdx.z
    > complete v2.f
    v2.f16, v2.f32, v2.f64
    > complete $_lane_
    $_lane_count, $_lane_workgroup_pos`,
  ));

test('memory can be read and written as bytes', async () => {
  const { client } = await check(scale(), atTheMultiply);
  const { memoryReference } = await client.request('evaluate', { expression: 's[4:5]', context: 'watch' });
  const floats = (...values) => Buffer.from(Float32Array.from(values).buffer).toString('base64');
  await client.request('writeMemory', { memoryReference, offset: 191 * 4, data: floats(0.5) });
  expect(await client.request('readMemory', { memoryReference, offset: 190 * 4, count: 20 })).toMatchObject({
    data: floats(190, 0.5),
    unreadableBytes: 12,
  });
  await expect(client.request('writeMemory', { memoryReference, offset: 191 * 4, data: floats(1, 2) })).rejects.toThrow(
    'only 4 of 8 bytes are in the buffer',
  );
});

test('the disassembly is padded around the code, and takes breakpoints', async () => {
  const user = await check(calls(), '> start\nentry in (0,0,0)/0 lane 0: v_mov_b32 v1, 1');
  const [frame] = (await user.client.request('stackTrace', { threadId: 1 })).stackFrames;
  const memoryReference = frame.instructionPointerReference;
  const { instructions } = await user.client.request('disassemble', {
    memoryReference,
    instructionOffset: -1,
    instructionCount: 4,
  });
  expect(instructions).toMatchObject([
    { presentationHint: 'invalid' },
    {
      address: memoryReference,
      instruction: 'v_mov_b32_e32 v1, 1',
      instructionBytes: '7e020281',
      symbol: 'main',
      line: 6,
    },
    { instruction: 'v_mov_b32_e32 v9, v1', location: { name: 'macros.inc' }, line: 2 },
    { instruction: 'v_add_nc_u32_e32 v1, v1, v9' },
  ]);
  const breakpoints = [8, 9].map((offset) => ({ instructionReference: memoryReference, offset }));
  expect((await user.client.request('setInstructionBreakpoints', { breakpoints })).breakpoints).toMatchObject([
    { verified: true },
    { verified: false, message: 'no instruction starts at this address' },
  ]);
  await user.play(`> continue
    instruction breakpoint in (0,0,0)/0 lane 0: v_add_nc_u32 \\register, \\register, v9`);
});
