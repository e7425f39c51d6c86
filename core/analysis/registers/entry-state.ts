/** What hardware puts in registers before a kernel's first instruction. */
import { Scalar } from '../../isa/registers';
import type { Target } from '../../isa/target';
import { type KernelDescriptor, USER_SGPR_SIZES, type UserSgpr } from '../../object/descriptor';
import type { RegisterRange } from './register-set';

export interface EntryValue extends RegisterRange {
  readonly meaning: string;
  readonly userSgpr?: UserSgpr;
  /** For a preloaded word of the arguments, its offset in bytes. */
  readonly kernargOffset?: number;
}

const USER_SGPR_MEANINGS: Readonly<Record<UserSgpr, string>> = {
  private_segment_buffer: 'the buffer resource for scratch memory',
  dispatch_ptr: 'the pointer to the dispatch packet',
  queue_ptr: 'the pointer to the queue',
  kernarg_segment_ptr: 'the kernarg pointer',
  dispatch_id: 'the dispatch id',
  flat_scratch_init: 'the initial value for flat_scratch',
  private_segment_size: 'the scratch bytes of one work-item',
};

const AXES = ['x', 'y', 'z'];

export function entryValuesOf(descriptor: KernelDescriptor, target: Target): EntryValue[] {
  return [...userSgprs(descriptor), ...systemSgprs(descriptor, target), ...workItemIds(descriptor, target)];
}

function userSgprs(descriptor: KernelDescriptor): EntryValue[] {
  const values: EntryValue[] = [];
  let index = 0;
  for (const userSgpr of descriptor.userSgprs) {
    const count = USER_SGPR_SIZES[userSgpr];
    values.push({ file: 'scalar', index, count, meaning: USER_SGPR_MEANINGS[userSgpr], userSgpr });
    index += count;
  }
  for (let word = 0; word < descriptor.kernargPreloadLength; word++) {
    const kernargOffset = (descriptor.kernargPreloadOffset + word) * 4;
    values.push({ ...scalar(index++, `the preloaded kernarg word at offset ${kernargOffset}`), kernargOffset });
  }
  while (index < descriptor.userSgprCount) values.push(scalar(index++, 'user data'));
  return values;
}

function systemSgprs(descriptor: KernelDescriptor, { features }: Target): EntryValue[] {
  const isArchitected = features.has('architectedSgprs');
  const ids = isArchitected ? [] : AXES.filter((_, axis) => descriptor.workgroupIds[axis]);
  const meanings = ids.map((axis) => `the workgroup id in ${axis}`);
  if (descriptor.workgroupInfo) meanings.push("the workgroup's size and first-wave flag");
  if (descriptor.enablePrivateSegment && !features.has('architectedFlatScratch')) {
    meanings.push("the wave's offset in scratch memory");
  }
  const values = meanings.map((meaning, position) => scalar(descriptor.userSgprCount + position, meaning));
  if (!isArchitected) return values;
  return [
    ...values,
    scalar(Scalar.ttmp0 + 7, 'the workgroup ids in y (bits 15:0) and z (bits 31:16)'),
    scalar(Scalar.ttmp0 + 8, "the wave's number in its workgroup (bits 29:25)"),
    scalar(Scalar.ttmp0 + 9, 'the workgroup id in x'),
  ];
}

function workItemIds(descriptor: KernelDescriptor, { features }: Target): EntryValue[] {
  const axes = AXES.slice(0, descriptor.workItemIds);
  if (axes.length > 1 && features.has('packedWorkItemIds')) {
    const fields = axes.map((axis, position) => `${axis} (bits ${position * 10 + 9}:${position * 10})`);
    return [{ file: 'vector', index: 0, count: 1, meaning: `the work-item ids in ${fields.join(', ')}` }];
  }
  return axes.map((axis, index) => ({ file: 'vector', index, count: 1, meaning: `the work-item id in ${axis}` }));
}

function scalar(index: number, meaning: string): EntryValue {
  return { file: 'scalar', index, count: 1, meaning };
}
