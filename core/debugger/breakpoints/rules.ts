/** A breakpoint's condition, hit count and log message. */
import type { Wave } from '../../simulator/wave';
import { UserError } from '../../support/errors';
import { evaluate } from '../expression/evaluate';
import { formatValue, textOrProblem } from '../expression/format';
import { isTrue } from '../expression/operators';
import { type Expression, parseExpression } from '../expression/syntax';
import type { Track } from '../execution/tracks';
import { WaveTable } from '../execution/wave-table';
import type { WaveScope } from '../inspection/wave-scope';
import type { BreakpointRules } from '../model';
import { compileQuickTest, type QuickTest } from './quick-condition';

export interface Verdict {
  readonly stops: boolean;
  /** The first lane that meets the condition, where that depends on the lane. */
  readonly lane?: number;
  readonly output?: string;
}

type HitTest = (hits: number) => boolean;

const PASSES: Verdict = { stops: false };

const HIT_TESTS: Readonly<Record<string, (hits: number, count: number) => boolean>> = {
  '': (hits, count) => hits === count,
  '=': (hits, count) => hits === count,
  '==': (hits, count) => hits === count,
  '>': (hits, count) => hits > count,
  '>=': (hits, count) => hits >= count,
  '<': (hits, count) => hits < count,
  '<=': (hits, count) => hits <= count,
  '%': (hits, count) => hits % count === 0,
};

export class Rules {
  private readonly condition: Expression | undefined;
  private readonly hitTest: HitTest | undefined;
  private readonly message: readonly (string | Expression)[] | undefined;
  private readonly quickTests = new Map<number, QuickTest>();
  private latest: { readonly pc: number; readonly stackPointer: number; readonly test: QuickTest } | undefined;
  /** How far each wave had come at its latest hit. When it is run again, its hits up to there don't count again. */
  private readonly counted = new WaveTable();
  /** The hits that met the hit count, which stop again when they are run again. */
  private readonly chosen = new Set<string>();

  /** Throws if one of the texts makes no sense. */
  constructor(
    private readonly written: BreakpointRules,
    /** So far, in earlier dispatches too. */
    public hits = 0,
  ) {
    const { condition, hitCondition, logMessage } = written;
    this.condition = condition?.trim() ? parseExpression(condition) : undefined;
    this.hitTest = hitCondition?.trim() ? parseHitTest(hitCondition) : undefined;
    this.message = logMessage ? parseMessage(logMessage) : undefined;
  }

  get isPlain(): boolean {
    return !this.condition && !this.hitTest && !this.message;
  }

  get isLogpoint(): boolean {
    return this.message !== undefined;
  }

  /** Spares most arrivals the making of a scope. False if the condition may hold, or has not been tried here yet. */
  surelyFails(wave: Wave, track: Track): boolean {
    const { latest } = this;
    return latest?.pc === wave.pc && latest.stackPointer === stackPointerOf(track) && !latest.test(wave);
  }

  /** For a wave that arrives. `scope` is that of its first active lane. */
  judge(scope: WaveScope, track: Track): Verdict {
    const verdict = this.testCondition(scope);
    if (!verdict.stops || verdict.output !== undefined || (!this.hitTest && !this.message)) return verdict;
    if (track.executed <= (this.counted.get(track.waveId) ?? -1)) return this.recall(scope, track);
    this.counted.set(track.waveId, track.executed);
    this.hits++;
    if (this.hitTest && !this.hitTest(this.hits)) return PASSES;
    if (this.message) {
      const laneScope = verdict.lane === undefined ? scope : scope.inLane(verdict.lane);
      return { stops: false, output: this.message.map((part) => interpolate(part, laneScope)).join('') };
    }
    this.chosen.add(momentOf(track));
    return verdict;
  }

  /** Whether a wave would stop at a moment of its past. Nothing is counted or logged. */
  recall(scope: WaveScope, track: Track): Verdict {
    if (this.message || (this.hitTest && !this.chosen.has(momentOf(track)))) return PASSES;
    const { stops, lane } = this.testCondition(scope);
    return { stops, lane };
  }

  private testCondition(scope: WaveScope): Verdict {
    const { condition } = this;
    if (!condition) return { stops: true };
    if (!this.quickTestAt(condition, scope)(scope.wave)) return PASSES;
    scope.debuggee.pacer.lookSoon();
    // Many conditions are settled without a look at any lane, and then one answer serves all.
    const first = this.tryCondition(condition, scope);
    if (!scope.dependsOnLane) return first;
    for (const lane of scope.activeLanes()) {
      const verdict = this.tryCondition(condition, scope.inLane(lane));
      if (verdict.stops) return { ...verdict, lane };
    }
    return PASSES;
  }

  private quickTestAt(condition: Expression, scope: WaveScope): QuickTest {
    const stackPointer = stackPointerOf(scope.debuggee.executor.trackOf(scope.wave));
    const key = stackPointer * 2 ** 32 + scope.pc;
    let test = this.quickTests.get(key);
    if (!test) {
      test = compileQuickTest(condition, scope.inLane(scope.activeLanes()[0] ?? 0));
      this.quickTests.set(key, test);
    }
    this.latest = { pc: scope.pc, stackPointer, test };
    return test;
  }

  /** A condition that fails stops the wave, or else the user would wait for it in vain. */
  private tryCondition(condition: Expression, scope: WaveScope): Verdict {
    try {
      return isTrue(evaluate(condition, scope)) ? { stops: true } : PASSES;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { stops: true, output: `The condition '${this.written.condition}' failed: ${error.message}` };
    }
  }
}

function stackPointerOf({ call }: Track): number {
  return call?.stackPointer ?? 0;
}

function momentOf({ waveId, executed }: Track): string {
  return `${waveId}@${executed}`;
}

function parseHitTest(text: string): HitTest {
  const [, operator = '?', digits] = /^\s*([<>=%]*)\s*(\d+)\s*$/.exec(text) ?? [];
  const test = HIT_TESTS[operator];
  const count = Number(digits);
  if (!test || (count === 0 && !operator.startsWith('>'))) {
    throw new UserError(`'${text}' is not a hit count; hits count from 1, as in 5, >= 5, < 5 or % 5`);
  }
  return (hits) => test(hits, count);
}

/** Expressions stand in braces. */
function parseMessage(text: string): (string | Expression)[] {
  return text.split(/\{([^{}]+)\}/).map((part, index) => (index % 2 === 0 ? part : parseExpression(part)));
}

function interpolate(part: string | Expression, scope: WaveScope): string {
  if (typeof part === 'string') return part;
  return textOrProblem(() => {
    const value = evaluate(part, scope);
    return value.kind === 'text' ? value.text : formatValue(value, scope, 'brief');
  });
}
