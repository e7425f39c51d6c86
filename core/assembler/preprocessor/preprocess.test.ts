import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeWithLlvm, llvm } from '../../../test-support/tools';
import { assemble } from '../assemble';
import type { SourceOptions } from '../assembly';
import { AssemblyCache } from '../cache';
import { preprocess } from './preprocess';
import { tokenize } from './tokens';

describeWithLlvm('gives the tokens that clang gives', () => {
  const words = (lines: string[]) =>
    lines.map((line) => tokenize(line).map(({ text }) => text)).filter((tokens) => tokens.length > 0);

  function check(text: string) {
    const expected = llvm('clang', ['-E', '-P', '-w', '-xassembler-with-cpp', '-DGIVEN=3+4', '-'], text);
    const { main, faults } = preprocess(
      { path: 'k.S', text },
      { defines: { GIVEN: '3+4' } },
      'unknown',
      new AssemblyCache(),
    );
    expect(faults).toEqual([]);
    expect(words(main.lines.map((line) => ('text' in line ? line.text : '')))).toEqual(words(expected.split('\n')));
  }

  test.each([
    [
      'plain macros',
      '#define A 1\n#define B (A+A)\nx B GIVEN "A" 1A\n#define R v1\nR.l\n#undef A\nB __LINE__ __COUNTER__ __COUNTER__',
    ],
    ['arguments', '#define F(a, b) [a|b]\n#define N() n\nF((1,2), F(,)) F N() N\nF(1,\n\n 2) after\nlast'],
    ['quoting', '#define Q(x) #x\n#define R(x) Q(x)\nQ( a  +"b\\n" ) R(GIVEN) Q(GIVEN) Q()'],
    ['pasting', '#define P(a,b,c) a##b ## c\n#define v12 hit\nP(v,1,2) P(,,) P(,x,) P(a,,b) P(v,[,GIVEN) P(<,<,)'],
    ['variadics', '#define V(a, ...) a(__VA_ARGS__)\n#define G(a, r...) g(a, ##r)\nV(f) V(f,1,2) G(1) G(1,2,3)'],
    [
      'self-reference',
      '#define A A B\n#define B A\n#define I(x) x\n#define f(a) a*g\n#define g(a) f(a)\nA I(I(A)) f(2)(9)',
    ],
    ['calls that a macro starts', '#define F(x) <x>\n#define OPEN F(1\n#define NAME F\nOPEN 2) NAME (3) NAME'],
    ['tokens that must stay apart', '#define L <\n#define I(x) x\n#define E\nL< <L I(a)I(b) I(a)b <E< I(I(c)d)'],
    ['comments', '#define A 1 /* x\n y */ + \\\n 2 // z \\\nhidden\nA /* \n */ b\n/*\n#define A\n*/ A "//"'],
    [
      'conditions',
      '#if 0\n#if 1/0\n#else\na\n#endif\n#elif defined GIVEN && !defined(X)\nb\n#elif 1/0\n#else\nc\n#endif',
    ],
  ])('%s', (_name, text) => check(text));

  test('random conditions', () => {
    const constant = fc.constantFrom(...`0 1 7 010 0x10u 0xffffffffffffffff 5L 'a' NONE defined(GIVEN)`.split(' '));
    const operator = fc.constantFrom(...'|| && | ^ & == != < <= > >= + - *'.split(' '));
    const { expression } = fc.letrec<{ expression: string }>((tie) => {
      const inner = tie('expression');
      const forms = [
        fc.tuple(inner, operator, inner),
        fc.tuple(fc.constantFrom('-', '~', '!'), inner),
        fc
          .tuple(inner, fc.constantFrom('/ 3', '% 5', '>> 2 |', '<< 3 |'))
          .map(([a, b]) => ['(', a, b.replace('|', ''), ')']),
        fc.tuple(inner, inner, inner).map(([a, b, c]) => ['(', a, '?', b, ':', c, ')']),
      ];
      return {
        expression: fc.oneof({ maxDepth: 4 }, constant, ...forms.map((form) => form.map((parts) => parts.join(' ')))),
      };
    });
    const conditions = fc.sample(expression, { numRuns: 500, seed: 1 });
    check(conditions.map((condition, index) => `#if ${condition}\nyes${index}\n#endif`).join('\n'));
  });
});

test('an edited text gives the same lines with a used cache as with a new one', () => {
  const piece = fc.constantFrom('a', ' b', '\n', '\n', '\n', '\r\n', '\\', '/*', '*/', '//', '"');
  const part = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join(''));
  const linesOf = (text: string, cache: AssemblyCache) => preprocess({ path: 'k.S', text }, {}, 'unknown', cache);
  const property = fc.property(part, fc.array(part, { minLength: 3, maxLength: 3 }), part, (head, middles, tail) => {
    const cache = new AssemblyCache();
    for (const text of middles.map((middle) => head + middle + tail)) {
      expect(linesOf(text, cache)).toEqual(linesOf(text, new AssemblyCache()));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

describe("in LLVM's syntax", () => {
  const FILES: Record<string, string> = {
    'a.h': '#ifndef A_H\n#define A_H\n#define N 3\n.macro pause\ns_nop N\n.endm\n#endif',
    'once.h': '#pragma once\ns_nop 9',
    'loop.h': '#include "loop.h"',
  };
  const assembled = (text: string, path = 'k.S', options: SourceOptions = {}) =>
    assemble({ path, text }, { target: 'gfx900', readFile: (name) => FILES[name], ...options });
  const messages = (text: string, path?: string) =>
    assembled(text, path).diagnostics.map(({ range, message }) => `${range.line + 1}: ${message}`);
  const nops = (text: string, path?: string, options?: SourceOptions) => {
    const { instructions, diagnostics } = assembled(text, path, options);
    expect(diagnostics).toEqual([]);
    return instructions.map(
      ({ instruction, range }) => `${range.file}:${range.line + 1} ${(instruction?.words[0] ?? 0) & 15}`,
    );
  };

  test('code keeps its file and line', () => {
    const text =
      '#include "a.h"\n#include <a.h>\n#include "once.h"\n#include "once.h"\npause\ns_nop \\\n N + 1\ns_nop 5';
    expect(nops(text)).toEqual(['once.h:2 9', 'a.h:5 3', 'k.S:6 4', 'k.S:8 5']);
    expect(assembled(text).inactiveLines).toEqual([]);
  });

  test('options and the target define macros', () => {
    const text = '#if __gfx900__ && __GFX9__\nPAUSE\n#else\ns_nop 1\n#endif';
    const options = { defines: { PAUSE: 's_nop 2' } };
    expect(nops(text, 'k.S', options)).toEqual(['k.S:2 2']);
    expect(assembled(text, 'k.S', options).inactiveLines).toEqual([{ file: 'k.S', firstLine: 3, lastLine: 3 }]);
  });

  test('a .s file may use it, and keeps its comments', () => {
    const comments = "# if it's late\n# define the count\n# error handling\n#note\n";
    expect(nops(`${comments}s_nop 1`, 'k.s')).toEqual(['k.s:5 1']);
    expect(nops(`${comments}#ifndef N\n#  define N 2\n#endif\ns_nop N`, 'k.s')).toEqual(['k.s:8 2']);
  });

  test.each([
    ['#error no such chip', '1: no such chip'],
    ['#if 1', '1: this #if has no #endif'],
    ['#else', '1: this #else has no #if'],
    ['#if 1\n#else\n#elif 1\n#endif', "3: #elif can't follow #else"],
    ['#if 1 +\n#endif', '1: the condition needs an integer at its end'],
    ['#if 1 / 0\n#endif', '1: division by zero'],
    ['#define F(a) a\nF(1, 2)', '2: F takes 1 argument, not 2'],
    ['#define F(a) a\nF(1\ns_nop 0', '2: the arguments of F have no closing bracket'],
    ['#define A 1\n#define A 2', expect.stringContaining('2: A is defined again')],
    ['#include "absent.h"\nmissing 1', expect.stringContaining('1: cannot find absent.h')],
    ['#include "loop.h"', expect.stringContaining('the include of loop.h passes the limit')],
    ['#define R v300\n\nv_mov_b32 R, 0', expect.stringContaining('3: v300 is out of range')],
  ])('%j has one diagnostic', (text, message) => expect(messages(text)).toEqual([message]));

  test('macros that explode meet a limit', () => {
    const doubling = Array.from({ length: 40 }, (_, level) => `#define M${level + 1} M${level} M${level}`).join('\n');
    const nested = (count: number) => `${'F('.repeat(count)}x${')'.repeat(count)}`;
    const pasting = `#define P(x) x##x\n#define F(x) P(x)\n${nested(60)}`;
    const brackets = `#if ${'('.repeat(9999)}\n#endif`;
    for (const text of [`${doubling}\nM40`, `#define F(x) x\n${nested(1000)}`, pasting, brackets]) {
      expect(messages(text)).toEqual([expect.stringContaining('passes the limit')]);
    }
  });
});
