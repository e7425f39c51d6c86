import { expect, test } from 'vitest';
import { dynamicArraysIn, mayChange } from './function-text';

test.each([
  'if (i < n) out[n] = n * 2;',
  'n[i] = 1; n->x++; *n = 3;',
  'int copy = n; while (n) { other.n = 1; f(n + 1, i & n); }',
  'for (int i = 0; i < n; i++) total += n;',
])('%s leaves n as it is', (body) => {
  expect(mayChange(`{ ${body} }`, 'n')).toBe(false);
});

test.each([
  'n = 1;',
  'n >>= 1;',
  'while (n--) f();',
  '++n;',
  '(n)++;',
  '*n++ = 0;',
  'int *p = &n;',
  'f((char *)&n);',
  'int &alias = n;',
  'swap(a, n);',
  '(c ? n : m) = 0;',
  'asm("" : "+v"(n));',
  'for (; *n; n += 2) {}',
])('%s may change n', (body) => {
  expect(mayChange(`{ ${body} }`, 'n')).toBe(true);
});

test.each([
  ['extern __shared__ float tile[];', 'float'],
  ['extern __shared__ __align__(sizeof(T)) unsigned char tile[ ];', 'unsigned char'],
  ['extern volatile __shared__ ns::Cell tile[];', 'ns::Cell'],
  ['HIP_DYNAMIC_SHARED(double, tile)', 'double'],
])('%s declares a dynamic array of %s', (text, elementType) => {
  expect(dynamicArraysIn(text)).toEqual([{ name: 'tile', elementType }]);
});
