/** Writes the code for one of a block's memory accesses. */
import { HAS_THREADS, WaveField } from '../../layout';
import type { BlockContext } from '../emit/context';
import { highWord, pair } from '../emit/scalar-operations';
import { type ArrayPlace, Scalars } from '../emit/scalars';
import type { PlannedAccess, Schedule } from '../emit/schedule';
import { type Access, type AccessPart, type Atomic, extentOf } from '../flow/block';
import { isAllOnes, isWide, type Node } from '../graph/node';
import { type Callee, type Code, Label } from '../wasm/code';
import { branch, branchIf, call, either, loop, when } from '../wasm/control';
import { i32, i64 } from '../wasm/instructions';
import type { Local } from '../wasm/locals';
import { storeRows } from './direct';
import { loopOverLanes } from './lane-loops';
import { loadRoutine, locateRoutine, storeRoutine } from './move';
import { surveyLanes, surveyOfPattern } from './survey';
import { placeInWindow } from './windows';
import { scalarLoad, scalarStore, wordsOf } from './words';

export function emitAccess(context: BlockContext, schedule: Schedule, scalars: Scalars, planned: PlannedAccess): void {
  context.passLocals.reset();
  const emitter = new AccessEmitter(context, schedule, scalars, planned);
  if (planned.mask) emitter.emitForLanes(planned.mask);
  else emitter.emitScalar();
}

class AccessEmitter {
  private readonly access: Access;
  /** With offsets from the lowest byte that is accessed. */
  private readonly parts: readonly AccessPart[];
  /** The uniform part of that byte's address, as an i64. */
  private readonly addend: Code;
  private readonly span: number;
  private readonly siteNumber: number;
  private readonly site: Code;

  constructor(
    private readonly context: BlockContext,
    private readonly schedule: Schedule,
    private readonly scalars: Scalars,
    private readonly planned: PlannedAccess,
  ) {
    this.access = planned.access;
    const { address, kind, space, parts } = planned.access;
    const { start, end } = extentOf(parts);
    this.parts = parts.map((part) => ({ ...part, offset: part.offset - start }));
    this.addend = i64.add(scalars.wide(address.uniform), i64.const(BigInt(address.offset + start)));
    this.span = end - start;
    const arraysOf = (words: readonly Node[]): ArrayPlace[] =>
      planned.mask ? words.map((word) => scalars.placeOf(word)) : [];
    const siteParts = this.parts.map(({ pc, offset, bytes, words }) => ({
      pc,
      offset,
      bytes,
      arrays: arraysOf(words),
    }));
    const addressArrays = planned.patterned
      ? [{ isInWave: false, offset: context.workspace.constant(planned.patterned.guess.pattern.offsets) }]
      : arraysOf(planned.addressWords);
    this.siteNumber = context.host.addSite({ kind, space, addressArrays, parts: siteParts });
    this.site = i32.const(this.siteNumber);
  }

  emitForLanes(maskNode: Node): void {
    const { context, access, addend } = this;
    const wave = context.wave.get;
    const mask = this.scalars.wide(maskNode);
    const { patterned } = this.planned;
    const siteArguments = [wave, this.site, addend, mask];
    const words = this.parts.flatMap(wordsOf);
    const arrays = this.parts.flatMap((part) => part.words).map((word) => this.scalars.array(word));
    const { survey, surveyed } = this.survey(maskNode);
    const attempt = (routine: Callee, ...args: Code[]): Code => [
      context.monitor?.announce(context.module, wave, this.site, addend, mask) ?? [],
      patterned ? [] : (context.profile?.sampling(context.module, access, this.siteNumber, siteArguments) ?? []),
      surveyed,
      when(
        i32.eqz(call(routine, wave, i32.const(survey), addend, mask, args)),
        this.unlessAbandoning(call(context.host.accessLanes(context.module), siteArguments)),
      ),
    ];

    let code: Code;
    if (access.kind === 'load') code = attempt(loadRoutine(context, access.space, words), arrays.slice(0, 1));
    else if (access.kind === 'store') {
      code = attempt(storeRoutine(context, access.space, words), arrays);
      if (patterned) code = storeRows(context, this.scalars, { access: patterned, mask: maskNode }, arrays, code);
    } else {
      const routine = locateRoutine(context, access.space, access.parts[0].bytes);
      code = [attempt(routine), this.atomicForLanes(access, mask, arrays)];
    }
    context.code.push(isAllOnes(maskNode) ? code : when(i64.ne(mask, i64.const(0n)), code));
  }

  emitScalar(): void {
    const { context, access, scalars } = this;
    if (context.monitor)
      context.code.push(context.monitor.announce(context.module, context.wave.get, this.site, this.addend));
    const linear = context.passLocals.take('i32');
    const askHost = call(context.host.accessScalar(context.module), context.wave.get, this.site, this.addend);
    const address = context.passLocals.take('i64');
    const range = { space: access.space, window: 'global', lowest: address.get, bytes: this.span } as const;
    const placed = placeInWindow(context, context.wave.get, range);
    context.code.push(
      address.set(this.addend),
      either(placed.fits, linear.set(placed.linear), this.unlessAbandoning(linear.set(askHost))),
    );
    if (access.kind === 'atomic') {
      const operands = this.planned.operandWords.map((words) => joined(words.map((word) => scalars.value(word))));
      const { code, oldWords } = this.atomic(access, linear, operands, i32.const(-1));
      context.code.push(code);
      access.parts[0].words.forEach((node, index) => scalars.define(node, oldWords[index] ?? []));
      return;
    }
    for (const part of this.parts) {
      for (const [index, word] of wordsOf(part).entries()) {
        const node = part.words[index];
        if (!node) throw new Error('an access has fewer words than bytes');
        if (access.kind === 'load') scalars.define(node, scalarLoad(word)(linear.get, word.offset));
        else context.code.push(scalarStore(word)(linear.get, word.offset, scalars.value(node)));
      }
    }
  }

  /** Where the address's survey is, and the code that makes it unless an earlier access has. */
  private survey(mask: Node): { survey: number; surveyed: Code } {
    const { context, planned } = this;
    if (!planned.survey) {
      const pattern = planned.patterned?.guess.pattern ?? context.workspace.equalLanes;
      return { survey: surveyOfPattern(context.workspace, pattern), surveyed: [] };
    }
    const survey = context.workspace.temporary(planned.survey.temporary);
    if (!planned.survey.isNew) return { survey, surveyed: [] };
    const arrays = planned.addressWords.map((word) => this.scalars.array(word));
    const routine = surveyLanes(context, {
      isSigned: !isWide(planned.access.address.varying),
      hasHighWords: arrays.length > 1,
      isMasked: !isAllOnes(mask),
    });
    return { survey, surveyed: call(routine, i32.const(survey), this.scalars.wide(mask), arrays) };
  }

  private unlessAbandoning(askHost: Code): Code {
    return this.context.abandon ? branch(this.context.abandon) : askHost;
  }

  private isOutsideLds(linear: Local): Code {
    const field = (offset: number): Code => i32.load(this.context.wave.get, offset);
    return i32.leU(field(WaveField.ldsBytes), i32.sub(linear.get, field(WaveField.ldsBase)));
  }

  private atomicForLanes(access: Atomic, mask: Code, results: readonly Code[]): Code {
    const { passLocals, workspace } = this.context;
    const remaining = passLocals.take('i64');
    const offset = passLocals.take('i32');
    const linear = passLocals.take('i32');
    const inLane = (array: Code): Code => i32.add(array, offset.get);
    const operands = this.planned.operandWords.map((words) =>
      joined(words.map((word) => i32.load(inLane(this.scalars.array(word))))),
    );
    const { code, oldWords } = this.atomic(access, linear, operands, i32.shrU(offset.get, i32.const(2)));
    return [
      remaining.set(mask),
      loopOverLanes(remaining, offset, [
        linear.set(i32.load(offset.get, workspace.linearAddresses)),
        code,
        results.map((array, index) => i32.store(inLane(array), 0, oldWords[index] ?? [])),
      ]),
    ];
  }

  private atomic(
    access: Atomic,
    linear: Local,
    operands: readonly Code[],
    lane: Code,
  ): { code: Code; oldWords: Code[] } {
    const { context } = this;
    const { bytes } = access.parts[0];
    const integer = bytes === 8 ? i64 : i32;
    const old = context.passLocals.take(bytes === 8 ? 'i64' : 'i32');
    const oldWords = bytes === 8 ? [i32.wrap(old.get), highWord(old.get)] : [old.get];
    // Lanes outside the LDS all share the host's stand-in, and each must still see zero there.
    const clearStandIn =
      access.space === 'lds' ? when(this.isOutsideLds(linear), i64.store(linear.get, 0, i64.const(0n))) : [];
    const compute: Code[] = [clearStandIn, old.set(integer.load(linear.get))];
    const updated = new Scalars({ ...context, code: compute }, this.schedule, [old.get, ...operands]).value(
      access.update,
    );
    const store = integer.store(linear.get, 0, updated);
    // One thread runs all the waves of a workgroup, so nothing competes for their own memories.
    if (access.space === 'lds' || access.space === 'scratch') return { code: [compute, store], oldWords };
    const retry = new Label();
    const refuse = call(context.host.misalignedAtomic(context.module), context.wave.get, this.site, lane);
    const exchange = branchIf(integer.ne(integer.compareExchange(linear.get, old.get, updated), old.get), retry);
    const code = [
      when(i32.and(linear.get, i32.const(bytes - 1)), refuse),
      loop(retry, compute, either(i32.load(i32.const(0), HAS_THREADS), exchange, store)),
    ];
    return { code, oldWords };
  }
}

/** One word as an i32, or two as an i64. */
function joined([low = [], high]: readonly Code[]): Code {
  return high === undefined ? low : pair(low, high);
}
