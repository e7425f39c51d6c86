/** What can be learnt of the types of a kernel's parameters, from its metadata or its mangled name. */
import type { KernelArgument } from '../object/metadata';
import { ELEMENT_TYPE_NAMES } from './data/element-type-names';
import type { ElementTypeName } from './data/element-types';

/** For a pointer, the type that it points to. `other` is known to be no number, as a struct is. */
export type ParameterType = ElementTypeName | 'other';

export type Parameter = Pick<KernelArgument, 'name' | 'size' | 'valueKind'> & {
  readonly type: ParameterType | undefined;
};

const OPENCL_TYPES = new Map<string, ElementTypeName>(
  Object.entries({
    ...({ char: 'i8', short: 'i16', int: 'i32', long: 'i64' } as const),
    ...({ uchar: 'u8', ushort: 'u16', uint: 'u32', ulong: 'u64' } as const),
    ...({ half: 'f16', float: 'f32', double: 'f64' } as const),
  }),
);

const MANGLED_TYPES = new Map<string, ElementTypeName>(
  Object.entries({
    ...({ b: 'u8', c: 'i8', a: 'i8', h: 'u8', s: 'i16', t: 'u16', i: 'i32', j: 'u32' } as const),
    ...({
      l: 'i64',
      m: 'u64',
      x: 'i64',
      y: 'u64',
      f: 'f32',
      d: 'f64',
      Dh: 'f16',
      DF16_: 'f16',
      DF16b: 'bf16',
    } as const),
  }),
);

/** One entry for each argument; undefined where nothing is known. */
export function parameterTypesOf(symbol: string, args: readonly KernelArgument[]): (ParameterType | undefined)[] {
  const mangled = demangleParameters(symbol);
  return args.map(
    (argument, index) => statedType(argument) ?? (mangled?.length === args.length ? mangled[index] : undefined),
  );
}

function statedType({ typeName, valueType }: KernelArgument): ParameterType | undefined {
  const fromValueType = ELEMENT_TYPE_NAMES.find((name) => name === valueType?.toLowerCase());
  // `float4*` counts as `float`.
  const base = typeName?.replace(/^(?:const |volatile )*/, '').replace(/\d*\s*\**$/, '');
  return OPENCL_TYPES.get(base ?? '') ?? fromValueType ?? (typeName === undefined ? undefined : 'other');
}

/** Reads the Itanium mangling of plain parameters. Templates and the like give undefined. */
function demangleParameters(symbol: string): ParameterType[] | undefined {
  let rest = symbol;
  const take = (pattern: RegExp): string | undefined => {
    const text = pattern.exec(rest)?.[0];
    rest = rest.slice(text?.length ?? 0);
    return text;
  };
  const takeName = (): boolean => {
    const length = take(/^L?\d+/)?.replace('L', '');
    rest = rest.slice(Number(length ?? 0));
    return length !== undefined;
  };
  /** What `S_`, `S0_`, `S1_` and so on stand for. */
  const seen: ParameterType[] = [];
  const remember = (type: ParameterType | undefined): ParameterType | undefined => {
    if (type !== undefined) seen.push(type);
    return type;
  };
  const takeType = (): ParameterType | undefined => {
    const substitution = take(/^S[\dA-Z]*_/);
    if (substitution !== undefined)
      return seen[substitution === 'S_' ? 0 : Number.parseInt(substitution.slice(1), 36) + 1];
    if (take(/^(?:P|(?:U3AS\d)?[rVK]+|U3AS\d|Dv\d+_)/) !== undefined) return remember(takeType());
    return takeName() ? remember('other') : MANGLED_TYPES.get(take(/^(?:Dh|DF16[_b]|[a-z])/) ?? '');
  };

  if (take(/^_Z/) === undefined) return undefined;
  if (take(/^N/) === undefined) takeName();
  else while (takeName() && take(/^E/) === undefined) seen.push('other');
  const types: ParameterType[] = [];
  while (rest !== '') {
    const type = takeType();
    if (type === undefined) return undefined;
    types.push(type);
  }
  return types;
}
