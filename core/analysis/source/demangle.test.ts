import { expect, test } from 'vitest';
import { describeWithLlvm, llvm } from '../../../test-support/tools';
import { demangle } from './demangle';

const FUNCTIONS = `
struct Tile {};
enum class Layout { rows, columns };
typedef float float4 __attribute__((ext_vector_type(4)));
namespace std { template <class T> struct complex {}; }
namespace ck {
  template <int... Sizes> struct Sequence {};
  template <class T, unsigned N> struct Array { struct View {}; static void fill(T *, View) {} };
  template <class T, int N, bool Wide, Layout L> void gemm(const T *, T *__restrict, Array<T, 4>, Array<T, 4> *) {}
  template <class... Parts> void fused(Parts...) {}
  void plain(Tile, const Tile &, volatile const Tile *const *, float4, _Float16, unsigned long) {}
}
namespace { __attribute__((used)) void hidden(std::complex<double>, std::complex<float> *) {} }
__attribute__((used)) static void internal() {}
void spaces(__attribute__((address_space(1))) const float *, Tile, Tile) {}
template <class A, class B> void swap(B, A, B) {}
template void swap<ck::Sequence<1, -2>, ck::Sequence<>>(ck::Sequence<>, ck::Sequence<1, -2>, ck::Sequence<>);
template void ck::gemm<_Float16, 256, true, Layout::columns>(
  const _Float16 *, _Float16 *, Array<_Float16, 4>, Array<_Float16, 4> *);
template void ck::fused<int, Tile *>(int, Tile *);
template struct ck::Array<ck::Array<char, 2>, 8>;
`;

describeWithLlvm('demangling', () => {
  test('agrees with llvm-cxxfilt', () => {
    const flags = ['--target=x86_64-linux-gnu', '-x', 'c++', '-S', '-emit-llvm', '-', '-o', '-'];
    const symbols = llvm('clang', flags, FUNCTIONS).match(/(?<=^define .*@)_Z\w+/gm) ?? [];
    const expected = llvm('llvm-cxxfilt', symbols)
      .trim()
      .replace(/^void /gm, '')
      .split('\n');
    expect(symbols).toHaveLength(8);
    expect(symbols.map(demangle).map(({ name, parameters }) => name + parameters)).toEqual(expected);
  });
});

test('what it cannot read keeps its plain name', () => {
  expect(demangle('saxpy')).toEqual({ name: 'saxpy', parameters: '' });
  expect(demangle('_Z5applyIZ4mainEUliE_EvT_').name).toBe('apply');
  expect(demangle(`_Z4deep${'P'.repeat(100_000)}i`)).toEqual({ name: 'deep', parameters: '' });
  expect(demangle('_ZN2ns99cut').name).toBe('_ZN2ns99cut');
});
