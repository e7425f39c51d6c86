import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compileKernel } from '../../../test-support/compile-kernel';
import { kernelSource } from '../../../test-support/kernel-source';
import { prepareSource, runProgram } from '../../../test-support/run-assembly';
import { describeWithLlvm, llvm, scratchFolder } from '../../../test-support/tools';
import { Aperture, Scalar } from '../../isa/registers';
import { linearAddress } from '../device/device-memory';

/** The waves of one workgroup, before their first instruction. */
function start(source: string, settings = {}, index = 0) {
  const { dispatch, memory } = prepareSource(source, settings);
  const { waves } = dispatch.startWorkgroup(index);
  const pointee = (register: number, words: number) => {
    const [low, high] = waves[0].scalars.subarray(register);
    return [...memory.words(linearAddress((BigInt(high) << 32n) | BigInt(low)), words)];
  };
  return { dispatch, waves, pointee, sgprs: (first, count) => [...waves[0].scalars.subarray(first, first + count)] };
}

const ALL_IDS = { system_sgpr_workgroup_id_y: 1, system_sgpr_workgroup_id_z: 1, system_vgpr_workitem_id: 2 };
const GRID = { grid: [3, 4, 5], block: [5, 7, 2] };
const GROUP_2_1_3 = 2 + 3 * (1 + 4 * 3);

describe('HSA kernels', () => {
  test('user SGPRs come in order, then the workgroup ids and its information', () => {
    const fields = {
      ...ALL_IDS,
      user_sgpr_private_segment_buffer: 1,
      user_sgpr_dispatch_ptr: 1,
      user_sgpr_queue_ptr: 1,
      user_sgpr_kernarg_segment_ptr: 1,
      user_sgpr_private_segment_size: 1,
      system_sgpr_workgroup_info: 1,
      private_segment_fixed_size: 10,
      group_segment_fixed_size: 100,
    };
    const settings = { ...GRID, sharedMemory: 28, args: [{ u8: 7 }, { u64: 9 }] };
    const { sgprs, pointee, waves } = start(kernelSource('', 'gfx900', fields), settings, GROUP_2_1_3);
    expect(sgprs(0, 4)).toEqual([0, 0x8000_7e00, 0xffff_ffff, 0x00e0_0000]);
    expect(pointee(4, 8)).toEqual([0x3_0002, 0x7_0005, 2, 15, 28, 10, 12, 128]);
    expect(pointee(6, 18).slice(16)).toEqual([Aperture.shared, Aperture.private]);
    expect(pointee(8, 4)).toEqual([7, 0, 9, 0]);
    expect(sgprs(10, 5)).toEqual([12, 2, 1, 3, 0x8000_0002]);
    expect(waves[1].scalars[14]).toBe(2);
  });

  test('gfx12 has the workgroup ids in trap temporaries alone', () => {
    const { sgprs, waves } = start(kernelSource('', 'gfx1201', ALL_IDS), GRID, GROUP_2_1_3);
    expect(sgprs(0, 3)).toEqual([0, 0, 0]);
    expect([...waves[2].scalars.subarray(Scalar.ttmp0 + 7, Scalar.ttmp0 + 10)]).toEqual([0x3_0001, 0x4400_0000, 2]);
  });

  test('work-item ids are separate or packed, and a partial wave has only its own lanes on', () => {
    const separate = start(kernelSource('', 'gfx900', ALL_IDS), GRID).waves;
    // Work-item 69 is (4, 6, 1).
    expect([0, 1, 2].map((register) => separate[1].vectors[register * 64 + 5])).toEqual([4, 6, 1]);
    expect(separate.map(({ scalars }) => [scalars[Scalar.execLo], scalars[Scalar.execHi]])).toEqual([
      [0xffff_ffff, 0xffff_ffff],
      [0x3f, 0],
    ]);
    expect(start(kernelSource('', 'gfx1100', ALL_IDS), GRID).waves[2].vectors[5]).toBe(4 | (6 << 10) | (1 << 20));
    expect(start(kernelSource('', 'gfx1100'), GRID).waves[2].vectors[5]).toBe(4);
  });

  test('MODE comes from the descriptor', () => {
    const fields = { float_round_mode_32: 3, float_denorm_mode_32: 1, ieee_mode: 0, fp16_overflow: 1 };
    expect(start(kernelSource('', 'gfx1030', fields)).sgprs(Scalar.mode, 1)).toEqual([0x80_01d3]);
  });

  test('preloaded arguments follow the user SGPRs, and their prologue is skipped', () => {
    const fields = {
      user_sgpr_kernarg_segment_ptr: 1,
      user_sgpr_kernarg_preload_length: 2,
      user_sgpr_kernarg_preload_offset: 1,
    };
    const settings = { grid: [9], args: [{ u32: [5, 6, 7] }] };
    const { sgprs, waves, dispatch } = start(kernelSource('', 'gfx942', fields), settings, 8);
    expect(sgprs(2, 3)).toEqual([6, 7, 8]);
    expect(waves[0].pc - dispatch.plan.image.code[0].start).toBe(256);
  });

  test('in code object version 2, a header before the code takes the place of the descriptor', () => {
    const source = `.hsa_code_object_version 2,1
      .amdgpu_hsa_kernel k
      k: .amd_kernel_code_t
        enable_sgpr_kernarg_segment_ptr = 1
        user_sgpr_count = 2
        enable_sgpr_workgroup_id_x = 1
      .end_amd_kernel_code_t
      s_endpgm`;
    const { sgprs, pointee, waves, dispatch } = start(source, { target: 'gfx906', grid: [9], args: [{ u32: 5 }] }, 8);
    expect([pointee(0, 1), sgprs(2, 1)]).toEqual([[5], [8]]);
    expect(waves[0].pc - dispatch.plan.image.code[0].start).toBe(256);
  });

  test('a workgroup starts from the same state whatever ran before it', () => {
    const fields = { group_segment_fixed_size: 64, private_segment_fixed_size: 8, next_free_vgpr: 32 };
    const { dispatch } = prepareSource(kernelSource('', 'gfx90a', fields), { grid: [2] });
    const group = dispatch.startWorkgroup(1);
    const [{ scalars, vectors, scratch }] = group.waves;
    const parts = [scalars, vectors.subarray(0, 16 * 64), vectors.subarray(256 * 64, 272 * 64), scratch, group.lds];
    const before = parts.map((part) => [...part]);
    for (const part of parts) part.fill(0x55);
    dispatch.release(group);
    expect(dispatch.startWorkgroup(1)).toBe(group);
    expect(parts.map((part) => [...part])).toEqual(before);
  });

  test('waves that a device would hold at once have different places', () => {
    const { dispatch } = prepareSource(kernelSource('', 'gfx908'), { grid: [200], block: [192] });
    const waves = Array.from({ length: 200 }, (_, index) => dispatch.startWorkgroup(index).waves).flat();
    const places = waves.map(({ scalars }) => scalars.subarray(Scalar.shaderEngine, Scalar.waveSlot + 1).join());
    expect(new Set(places).size).toBe(600);
  });

  test.each([
    [{ block: [64, 32] }, 'has 2048 work-items, but a workgroup holds at most 1024'],
    [{ grid: [1, 70000] }, 'y and z are at most 65536'],
    [{ grid: [2 ** 27] }, 'fewer than 2^32 work-items'],
    [{ sharedMemory: 70000 }, 'needs 70000 bytes of LDS'],
  ])('%j is refused', (settings, message) => {
    expect(() => start(kernelSource(''), settings)).toThrow(message);
  });
});

describe('bare code', () => {
  test('takes its registers from the launch', () => {
    const registers = {
      's[0:1]': '&x+4',
      s2: -1,
      s3: { f32: 1 },
      s4: 'blockIdx.y',
      's[8:9]': [1, 2],
      v1: [7, 8],
      v200: 5,
    };
    const buffers = { x: Uint32Array.of(1, 2) };
    const { sgprs, pointee, waves } = start('s_endpgm', { ...GRID, registers, buffers }, GROUP_2_1_3);
    expect(pointee(0, 1)).toEqual([2]);
    expect(sgprs(2, 8)).toEqual([0xffff_ffff, 0x3f80_0000, 1, 0, 0, 0, 1, 2]);
    expect([...waves[0].vectors.subarray(32, 35), waves[1].vectors[200 * 32]]).toEqual([7, 8, 0, 5]);
  });

  test('finds arguments through s[0:1]', () => {
    expect(start('s_endpgm', { args: [{ u32: 42 }] }).pointee(0, 1)).toEqual([42]);
  });

  test.each([
    [{ s0: '&x' }, 'registers.s0: the value fills 2 registers, not 1'],
    [{ a0: 1 }, 'registers.a0: gfx1201 has no such register'],
    [{ s0: 2 ** 32 }, 'does not fit in 32 bits'],
    [{ v0: 1.5 }, 'expected an integer'],
  ])('%j is refused', (registers, message) => {
    expect(() => start('s_endpgm', { registers, buffers: { x: Uint8Array.of(0) } })).toThrow(message);
  });
});

describeWithLlvm('compiled kernels', () => {
  const SHAPE = `
    __attribute__((amdgpu_kernel)) void shape(char pad, unsigned *out) {
      out[0] = __builtin_amdgcn_workgroup_size_x(), out[1] = __builtin_amdgcn_workgroup_size_z();
      out[2] = __builtin_amdgcn_grid_size_y(), out[3] = pad;
    }`;

  test.each([4, 5, 6])('read their shape under code object version %i', (version) => {
    const program = compileKernel(SHAPE, 'gfx1030', ['-O2', `-mcode-object-version=${version}`]);
    const { buffers } = runProgram(program, {
      ...GRID,
      args: [{ i8: 9 }, '&out'],
      buffers: { out: new Uint32Array(4) },
    });
    expect([...buffers.out]).toEqual([5, 2, 28, 9]);
  });

  test('take preloaded arguments, hidden ones too', () => {
    const program = compileKernel(SHAPE, 'gfx942', ['-O2', '-mllvm', '-amdgpu-kernarg-preload-count=16']);
    const settings = { ...GRID, args: [{ i8: 9 }, '&out'], buffers: { out: new Uint32Array(4) } };
    expect([...runProgram(program, settings).buffers.out]).toEqual([5, 2, 28, 9]);
  });

  test('recurse on a dynamic stack, and keep global variables', () => {
    const program = compileKernel(
      `unsigned calls = 100;
       __attribute__((noinline)) unsigned fibonacci(unsigned n) {
         calls++;
         return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
       }
       __attribute__((amdgpu_kernel)) void k(unsigned *out) { out[0] = fibonacci(10), out[1] = calls; }`,
      'gfx90a',
      ['-O0'],
    );
    const settings = { lanes: 1, args: ['&out'], buffers: { out: new Uint32Array(2) } };
    expect([...runProgram(program, settings).buffers.out]).toEqual([55, 277]);
    expect(() => runProgram(program, { ...settings, stackSize: 64 })).toThrow(/scratch offset.*stackSize/);
  });

  const PRIVATE_ARRAY = `
    define amdgpu_kernel void @k(i32 %slot, ptr addrspace(1) %out) {
      %array = alloca [64 x i32], addrspace(5)
      %cell = getelementptr i32, ptr addrspace(5) %array, i32 %slot
      %x = call i32 @llvm.amdgcn.workitem.id.x()
      %y = call i32 @llvm.amdgcn.workgroup.id.y()
      %first = mul i32 %y, 3
      %index = add i32 %first, %x
      store volatile i32 %index, ptr addrspace(5) %cell
      %value = load volatile i32, ptr addrspace(5) %cell
      %place = getelementptr i32, ptr addrspace(1) %out, i32 %index
      store i32 %value, ptr addrspace(1) %place
      ret void
    }`;
  const cases = [
    ['amdgcn', 'gfx900', 'verify'],
    ['amdgcn', 'gfx1030', 'amdgpu-attributor'],
    ['amdgcn', 'gfx1100', 'verify'],
    ['amdgcn', 'gfx1100', 'amdgpu-attributor'],
    ['amdgcn', 'gfx1201', 'verify'],
    ['amdgcn-amd-amdpal', 'gfx900', 'verify'],
    ['amdgcn-amd-amdpal', 'gfx1030', 'verify'],
    ['amdgcn-amd-amdpal', 'gfx1201', 'amdgpu-attributor'],
    ['amdgcn-amd-amdhsa', 'gfx900', 'verify'],
    ['amdgcn-mesa-mesa3d', 'gfx1030', 'verify'],
  ];

  /** The attributor drops the pointers that a kernel doesn't use, which moves the others. */
  function run(triple: string, target: string, pass: string) {
    const machine = [`-mtriple=${triple}`, `-mcpu=${target}`];
    const program = join(scratchFolder(), 'k.s');
    writeFileSync(program, llvm('llc', machine, llvm('opt', [...machine, '-S', `-passes=${pass}`], PRIVATE_ARRAY)));
    const buffers = { out: new Uint32Array(6) };
    return [
      ...runProgram(program, { target, grid: [1, 2], lanes: 3, args: [{ u32: 40 }, '&out'], buffers }).buffers.out,
    ];
  }

  test.each(cases)('from llc for %s on %s after %s find arguments, ids and scratch', (triple, target, pass) => {
    expect(run(triple, target, pass)).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test('for PAL that want two different things in s0 are refused', () => {
    expect(() => run('amdgcn-amd-amdpal', 'gfx1030', 'amdgpu-attributor')).toThrow(/both its arguments and/);
  });
});
