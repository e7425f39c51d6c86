/** C that clang turns into about 20,000 instructions with no loop: arithmetic, divisions, loads and branches. */
const STATEMENTS = 4800;
const VARIABLES = 12;

export function longKernel(): string {
  let state = 1;
  const below = (limit: number): number => {
    state = (state * 48_271) % 0x7fff_ffff;
    return state % limit;
  };
  const float = (): string => `f[${below(VARIABLES)}]`;
  const word = (): string => `u[${below(VARIABLES)}]`;
  const kinds: ((index: number) => string)[] = [
    (index) => `${float()} = ${float()} * ${float()} + ${index}.5f;`,
    (index) => `${word()} += ${word()} * ${2 * index + 1}u >> ${index % 13};`,
    (index) => `${float()} += in[(${word()} & 1023) + ${index}];`,
    (index) => `if (${word()} & ${1 << (index % 9)}) out[item + ${(index % 64) * 64}] = ${float()};`,
    () => `${word()} ^= (unsigned)${float()};`,
    () => `${float()} += ${float()} > ${float()} ? ${float()} : 1;`,
    (index) => `${float()} ${index % 3 === 0 ? '/=' : '-='} ${float()};`,
  ];
  const forEachVariable = `for (int k = 0; k < ${VARIABLES}; k++)`;
  return [
    '__attribute__((amdgpu_kernel)) void bench(const float *in, float *out, unsigned n) {',
    `unsigned item = __builtin_amdgcn_workitem_id_x(), u[${VARIABLES}];`,
    `float f[${VARIABLES}];`,
    `${forEachVariable} f[k] = in[item + k * 64], u[k] = item * k + n;`,
    ...Array.from({ length: STATEMENTS }, (_, index) => kinds[below(kinds.length)]?.(index)),
    `${forEachVariable} out[item + k * 64] = f[k] + u[k];`,
    '}',
  ].join('\n');
}
