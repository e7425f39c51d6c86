/**
 * A random kernel is a few phases with barriers between them. In each, a work-item changes its own variables,
 * reads what others published in the phase before, and publishes a word. harness.h runs them on either machine.
 */
import { Expressions, FLOATS, INTEGERS, VARIABLES, type ValueType } from './expressions';
import { Random } from './random';

export interface RandomKernel {
  readonly source: string;
  readonly grid: number[];
  readonly block: number[];
  readonly input: Buffer;
  /** The name of each 64-bit word that a work-item writes. */
  readonly columns: string[];
}

const INPUT_BYTES = 4096;
export const COUNTERS = 8;

const TYPES: readonly ValueType[] = [...INTEGERS, ...FLOATS];
const PHASES = 3;
const HELPERS = 2;
const EXPRESSION_DEPTH = 2;

export function randomKernel(seed: number): RandomKernel {
  const random = new Random(seed);
  const grid = [random.between(1, 3), random.between(1, 2)];
  const block = random.pick([
    [64, 1],
    [24, 3],
    [7, 19],
    [100, 1],
  ]);
  const statements = new Statements(random);
  const helpers = Array.from({ length: HELPERS }, () => statements.helper());
  const phases = Array.from({ length: PHASES }, (_, phase) => statements.phase(phase));
  const sizes = {
    GRID_X: grid[0],
    GRID_Y: grid[1],
    BLOCK_X: block[0],
    BLOCK_Y: block[1],
    VARIABLES,
    COUNTERS,
    INPUT_BYTES,
  };
  const source = [
    ...Object.entries(sizes).map(([name, value]) => `#define ${name} ${value}`),
    '#include "harness.h"',
    ...helpers.flat(),
    ...phases.flat(),
  ].join('\n');
  const columns = Array.from({ length: VARIABLES }, (_, index) => TYPES.map((type) => `${type}s[${index}]`)).flat();
  return { source: `${source}\n`, grid, block, input: random.bytes(INPUT_BYTES), columns };
}

class Statements {
  private readonly expressions: Expressions;
  private helperCount = 0;
  private loopDepth = 0;

  constructor(private readonly random: Random) {
    this.expressions = new Expressions(random);
  }

  /** A function that stays a call, and may call earlier ones. */
  helper() {
    const body = this.block(1, 3);
    const result = this.value('u32');
    const head = `static __attribute__((noinline)) u32 helper${this.helperCount++}(State *s, Context c)`;
    return [`${head} {`, ...body, `  return ${result};`, '}'];
  }

  phase(number: number) {
    return [
      `PHASE u32 phase${number}(State *s, Context c) {`,
      ...this.block(2, 6),
      `  return ${this.value('u32')};`,
      '}',
    ];
  }

  private value(type: ValueType) {
    return this.expressions.of(type, EXPRESSION_DEPTH);
  }

  private block(depth: number, length = this.random.between(1, 3)): string[] {
    return Array.from({ length }, () => this.statement(depth))
      .flat()
      .map((line) => `  ${line}`);
  }

  private statement(depth: number): string[] {
    const { random, expressions } = this;
    if (depth > 0 && random.below(3) === 0) {
      return random.either(
        () => this.branch(depth - 1),
        () => this.loop(depth - 1),
        () => this.selection(depth - 1),
      );
    }
    const word = expressions.variable('u32');
    const assignment = () => {
      const type = random.pick(TYPES);
      // Mixing keeps integers from collapsing to a few values.
      return `${expressions.variable(type)} ${type.startsWith('u') ? '^=' : '='} ${this.value(type)};`;
    };
    const statement = random.either(
      ...Array.from({ length: 6 }, () => assignment),
      () => `s->table[${this.value('u32')} % TABLE_SIZE] += ${this.value('u16')};`,
      () => `${word} += s->table[${this.value('u32')} % TABLE_SIZE];`,
      () => `${word} += c.published[${this.value('u32')} % BLOCK_SIZE];`,
      () =>
        `${word} ^= packed_${random.pick(['add', 'multiply', 'shift'])}(${this.value('u32')}, ${this.value('u32')});`,
      () => this.atomic(),
      () =>
        this.helperCount === 0
          ? assignment()
          : `{ u32 result = helper${random.below(this.helperCount)}(s, c); ${word} += result; }`,
      () =>
        this.loopDepth === 0 ? assignment() : `if (${expressions.condition(1)}) ${random.pick(['break', 'continue'])};`,
    );
    return [statement];
  }

  /** Each counter has one operation, so that the order of updates doesn't matter. */
  private atomic() {
    const operations = ['add', 'xor', 'max', 'or'];
    const index = this.random.below(COUNTERS);
    const [counter, value] = this.random.pick([
      [`c.counters + ${index}`, this.value('u64')],
      [`c.groupCounters + ${index}`, this.value('u32')],
    ]);
    return `__atomic_fetch_${operations[index % operations.length]}(${counter}, ${value}, __ATOMIC_RELAXED);`;
  }

  private branch(depth: number) {
    const divergent = () => this.expressions.condition(1);
    const condition = this.random.either(divergent, divergent, () => this.expressions.uniform(divergent));
    return [`if (${condition}) {`, ...this.block(depth), '} else {', ...this.block(depth, this.random.below(3)), '}'];
  }

  private loop(depth: number) {
    const counter = `round${this.loopDepth++}`;
    const count = this.random.either(
      () => this.value('u32'),
      () => this.expressions.uniform(() => this.value('u32')),
    );
    this.expressions.extras.push(counter);
    const body = this.block(depth);
    this.expressions.extras.pop();
    this.loopDepth--;
    return [`for (u32 ${counter} = ${count} % 7; ${counter} < 6; ${counter}++) {`, ...body, '}'];
  }

  private selection(depth: number) {
    const cases = [0, 1, 3].flatMap((label) => [
      `case ${label}:`,
      ...this.block(depth, 1),
      this.random.pick(['  break;', '  ;']),
    ]);
    return [`switch (${this.value('u32')} % 5) {`, ...cases, '}'];
  }
}
