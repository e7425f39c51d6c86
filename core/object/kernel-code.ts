/** `amd_kernel_code_t`, the 256-byte header in front of a kernel's code in version 2 code objects. */
import type { Target } from '../isa/target';
import { viewOf } from './bytes';
import { decodeDescriptor, type KernelDescriptor } from './descriptor';
import { DESCRIPTOR_SIZE, DescriptorOffset } from './descriptor-fields';

export const KERNEL_CODE_SIZE = 256;

/** In bytes. The entry offset, RSRC1, RSRC2 and the user SGPR bits lie where later descriptors have them. */
export const KernelCodeOffset = { privateSize: 60, groupSize: 64, kernargSize: 72, wavefrontSize: 103 } as const;

const USER_SGPR_BITS = 0x7f;
const WAVE32_BIT = 1 << 10;
const DYNAMIC_STACK_BIT = 1 << 20;

export function decodeKernelCode(bytes: Uint8Array, target: Target): KernelDescriptor {
  const view = viewOf(bytes);
  const properties = view.getUint32(DescriptorOffset.properties, true);
  const isWave32 = (properties & WAVE32_BIT) !== 0 || view.getUint8(KernelCodeOffset.wavefrontSize) === Math.log2(32);

  const modern = new Uint8Array(DESCRIPTOR_SIZE);
  modern.set(bytes.subarray(DescriptorOffset.rsrc1, DescriptorOffset.properties), DescriptorOffset.rsrc1);
  viewOf(modern).setUint16(
    DescriptorOffset.properties,
    (properties & USER_SGPR_BITS) | (isWave32 ? WAVE32_BIT : 0),
    true,
  );
  return {
    ...decodeDescriptor(modern, target),
    accumOffset: undefined,
    privateSegmentSize: view.getUint32(KernelCodeOffset.privateSize, true),
    groupSegmentSize: view.getUint32(KernelCodeOffset.groupSize, true),
    kernargSize: view.getUint32(KernelCodeOffset.kernargSize, true),
    usesDynamicStack: (properties & DYNAMIC_STACK_BIT) !== 0,
  };
}
