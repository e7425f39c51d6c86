/** The parameters of the kernels in LLVM IR. Outside HSA, nothing in the generated assembly tells of them. */
import { ELEMENT_TYPES, type ElementTypeName } from '../data/element-types';
import type { Parameter } from '../parameter-types';

/** A kernel's parameters are undefined if one is of a type that a launch can't name, such as a struct. */
export type Signatures = ReadonlyMap<string, readonly Parameter[] | undefined>;

const KERNEL = /^ *define\b.*\b(?:amdgpu|spir)_kernel\b.*?@"?([^"(]+)"?\(((?:[^()]|\([^()]*\))*)/gm;
const LDS_ADDRESS_SPACE = '3';

const SCALAR_TYPES = new Map<string, ElementTypeName>([
  ['i1', 'u8'],
  ['i8', 'i8'],
  ['i16', 'i16'],
  ['i32', 'i32'],
  ['i64', 'i64'],
  ['half', 'f16'],
  ['bfloat', 'bf16'],
  ['float', 'f32'],
  ['double', 'f64'],
]);

export function signaturesOf(text: string): Signatures {
  const kernels = [...text.matchAll(KERNEL)].map(([, name = '', list = '']) => {
    const parameters = (list.trim().match(/(?:[^,(]|\([^)]*\))+/g) ?? []).map((part) => parseParameter(part.trim()));
    return [name, parameters.every((parameter) => parameter !== undefined) ? parameters : undefined] as const;
  });
  return new Map(kernels);
}

function parseParameter(text: string): Parameter | undefined {
  const name = /%([\w.]+)$/.exec(text)?.[1]?.replaceAll('.', '_');
  const pointer = /^ptr\b(?: addrspace\((\d+)\))?/.exec(text);
  if (pointer?.[1] === LDS_ADDRESS_SPACE) {
    return { name, size: 4, valueKind: 'dynamic_shared_pointer', type: undefined };
  }
  if (pointer) {
    const isPlain = /^[014]$/.test(pointer[1] ?? '0') && !text.includes('byref');
    return isPlain ? { name, size: 8, valueKind: 'global_buffer', type: undefined } : undefined;
  }
  const type = SCALAR_TYPES.get(text.split(/\s/)[0] ?? '');
  return type && { name, size: ELEMENT_TYPES[type].bytes, valueKind: 'by_value', type };
}
