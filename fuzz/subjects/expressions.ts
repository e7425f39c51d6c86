/** What is typed into the debug console, a watch or a breakpoint, in assembly and in HIP. */
import { pick } from '../../test-support/random';
import { textMutator } from '../mutate';
import { stopAt } from '../stopped-debugger';
import { allowingRefusal, type Subject } from '../subject';

const EXPRESSIONS = [
  'v[vgprIndex + 1].h.f16 * 2.5f - (s[4:5] >> 3) % 7',
  'blockIdx.x == 7 && v3.f32 < 0 || !exec[7] ? $_lane : ~v2@7',
  '*(float*)s[4:5] + ((u16*)v[0:1])[3] / &y[7]',
  'local#0[0:63]',
  'private_lane#0 + global#(s[4:5]+8)',
  'y[8:15].u64',
  'isnan(v[2:3].f64) + min(abs(-1), popcount(vcc)) << 0x1fu',
  '$_dispatch_pos == "(2,1,3)/1"',
  "(long)(char)-BLOCK + .Ldone + 'a' + sizeof(int)",
  'out[id + rounds] + *out - &result + threadIdx.x',
  'result = id * 2',
  'v3 = 1.5',
  'y[7] = v[0:3].f32[1]',
  'focus (2,0,0)/1 lane 31',
  'focus block (1,0,0) thread (7,0,0)',
  'info lanes',
  'who wrote v1@3',
  '>= 5',
  '{v1} is {y[v1].f32}',
];

export async function expressions(): Promise<Subject> {
  const mutate = textMutator(EXPRESSIONS);
  const sessions = [
    await stopAt({ program: 'test-fixtures/debugger/scale.s', kernel: 'scale', grid: [3] }, '.Ldone'),
    await stopAt({ program: 'test-fixtures/source-debugging/flow.hip', kernel: 'flow', target: 'gfx942' }, 'flow'),
  ];
  return (random) => {
    const text = mutate(random);
    async function run(): Promise<void> {
      const stopped = pick(random, sessions);
      const { target } = stopped;
      const frameId = stopped.frameId();
      const site = { kind: 'instruction', reference: target.evaluate('pc', frameId, 'brief').text, offset: 0 } as const;
      const rules = [{ condition: text }, { hitCondition: text }, { logMessage: text }];
      target.setBreakpoints(
        'fuzzed',
        rules.map((rule, index) => ({ id: index + 2, ...site, ...rule })),
      );
      target.setBreakpoints('fuzzed', []);
      target.complete(text, frameId);
      await allowingRefusal(() => target.describeWatch({ name: text, frameId }));
      await allowingRefusal(() => target.readMemory(text, random(9) - 4, random(64)));
      await allowingRefusal(async () => {
        const { reference } = await target.execute(text, frameId, 'full');
        if (reference !== 0) target.variables(reference, { count: 3 }, 'hex');
      });
      stopped.check();
      // This drops the references to variables, which would pile up.
      await target.moveFocus({ by: 1, unit: 'lane' });
    }
    return { input: text, run };
  };
}
