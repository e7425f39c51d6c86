import { test } from 'vitest';
import { check, programOf } from '../../test-support/debug-transcript';
import { describeWithLlvm } from '../../test-support/tools';
import { fixture } from './builds';

const KERNEL = `__global__ void kernel() {
  float x = sinf(threadIdx.x);
  if (threadIdx.x == 0) printf("printed %.1f\\n", x);
  __syncthreads();
  assert(x >= 0);
}`;

describeWithLlvm('debugging with the device library', () => {
  test('steps over built-ins, prints once, and stops on the lane that fails an assertion', async () => {
    await check(
      { program: programOf(KERNEL, 'kernel.hip'), target: 'gfx1201', kernel: 'kernel', block: [8], args: [] },
      `
      > break float x
      > start
      breakpoint in (0,0,0)/0 lane 0: float x = sinf(threadIdx.x)
      > step in
      step in (0,0,0)/0 lane 0: if (threadIdx.x == 0) printf("printed %.1f\\n", x)
      > step in
      printed 0.0
      step in (0,0,0)/0 lane 0: __syncthreads()
      > reverse continue
      breakpoint in (0,0,0)/0 lane 0: float x = sinf(threadIdx.x)
      > continue
      kernel.hip:5: fault: lane 4 of wave (0,0,0)/0 fails the assertion \`x >= 0\` in void kernel() (kernel.hip:5)
      exception in (0,0,0)/0 lane 4: assert(x >= 0)
      `,
    );
  });

  test('steps through OpenCL C', async () => {
    const source = `kernel void twice(local int *tile) {
      int i = get_global_id(0);
      tile[i] = max(i, 1) * 2;
      barrier(CLK_LOCAL_MEM_FENCE);
    }`;
    await check(
      { program: programOf(source, 'twice.cl'), target: 'gfx942', block: [8], args: [{ lds: 32 }] },
      `
      > break tile[i] if i == 3
      > start
      breakpoint in (0,0,0)/0 lane 3: tile[i] = max(i, 1) * 2
      > step in
      step in (0,0,0)/0 lane 3: barrier(CLK_LOCAL_MEM_FENCE)
      > tile[i]
      6
      `,
    );
  });

  test('shows LLVM IR as its assembly, and stops at the entry', async () => {
    const buffers = { out: { type: 'u32', count: 1 } };
    await check(
      { program: fixture('ids.ll'), kernel: 'ids', buffers, args: ['&out', { u32: 7 }] },
      `
      > start
      entry in (0,0,0)/0 lane 0: s_clause 0x1
      > continue
      ids finished on gfx1030: 1 workgroup of 1 wave
      out: u32[1] = 39
      exited with 0
      `,
    );
  });
});
