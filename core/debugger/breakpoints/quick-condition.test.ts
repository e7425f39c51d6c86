import fc from 'fast-check';
import { expect, test } from 'vitest';
import { debuggeeOf } from '../../../test-support/debug-launches';
import { evaluate } from '../expression/evaluate';
import { isTrue } from '../expression/operators';
import { parseExpression } from '../expression/syntax';
import { WaveScope } from '../inspection/wave-scope';
import { compileQuickTest } from './quick-condition';

/** A wave of which only lane 5 is active. */
function scopeInWave() {
  const debuggee = debuggeeOf('.set base, 1\ns_endpgm', { grid: [4, 3], block: [6, 4, 2] });
  const wave = debuggee.timeline.scheduler.admit(7).waves[1];
  wave.scalars[126] = 1 << 5;
  return new WaveScope(debuggee, wave, 5);
}

const leaf = fc.constantFrom(
  ...'v1 v2 v1.i32 v2.f32 v[base+1].i32 s0 s0.i32 s0.f32 exec scc $_lane base 0 1 -3 0x80000000 0.5 2.5f'.split(' '),
  ...'threadIdx.x threadIdx.y threadIdx.z blockIdx.x blockIdx.y blockDim.x gridDim.y'.split(' '),
);

const { term } = fc.letrec<{ term: string }>((tie) => ({
  term: fc.oneof(
    { maxDepth: 3 },
    leaf,
    fc
      .tuple(tie('term'), fc.constantFrom(...'+ - * == != < <= > >= && ||'.split(' ')), tie('term'))
      .map((parts) => `(${parts.join(' ')})`),
    fc
      .tuple(
        fc.constantFrom('v1', 'v1.i32', 's0.i32'),
        fc.constantFrom(...'/ % & | ^'.split(' ')),
        fc.constantFrom('7', '-1', '3u'),
      )
      .map((parts) => `(${parts.join(' ')})`),
    fc.tuple(fc.constantFrom('!', 'isnan'), tie('term')).map(([name, operand]) => `${name}(${operand})`),
  ),
}));

const word = fc.oneof(fc.constantFrom(0, 1, 5, 0x3f000000, 0x7fc00000, 0x80000000, 0xffffffff), fc.nat(0xffffffff));

test('a compiled condition agrees with the general evaluator', () => {
  const scope = scopeInWave();
  const { wave } = scope;
  const property = fc.property(term, term, word, word, word, (left, right, v1, v2, s0) => {
    [wave.vectors[32 + 5], wave.vectors[64 + 5], wave.scalars[0]] = [v1, v2, s0];
    const condition = parseExpression(`${left} > ${right}`);
    expect(compileQuickTest(condition, scope)(wave)).toBe(isTrue(evaluate(condition, scope)));
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each(['v1 / s0 == 77', 'local#0 == 77 && s0 == 1', 'nothing == 77'])(
  '%s is left to the general evaluator',
  (text) => {
    const scope = scopeInWave();
    expect(compileQuickTest(parseExpression(text), scope)(scope.wave)).toBe(true);
  },
);
