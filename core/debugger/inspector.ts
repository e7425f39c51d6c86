/** Answers what a front end asks while the kernel is stopped, the console's commands among it. */
import { UserError } from '../support/errors';
import { dataIdOf, MOST_WATCHED_BYTES, type Watched } from './breakpoints/watch';
import { type Command, HELP, parseCommand, parseFocusTarget } from './commands';
import { bytesToAssign } from './expression/assign';
import { evaluate } from './expression/evaluate';
import type { Style } from './expression/format';
import { type Expression, parseExpression, splitAt } from './expression/syntax';
import { extentOf } from './expression/value';
import { complete } from './inspection/completion';
import { framesOf } from './inspection/frames';
import { describe, describeInLanes } from './inspection/info';
import { inlineValues } from './inspection/inline-values';
import { accessGroups, type Item, type ItemGroup, itemOf, scopeGroups, variableGroups } from './inspection/items';
import { locationOfReference, readMemory } from './inspection/memory';
import { type ScopeSource, Variables } from './inspection/variables';
import { WaveScope } from './inspection/wave-scope';
import type {
  Completion,
  DebuggerEvent,
  FocusMove,
  FrameView,
  InlineValue,
  MemoryView,
  ScopeView,
  Subject,
  ThreadView,
  ValueView,
  WatchView,
  WrittenLine,
} from './model';
import { referenceOfPc } from './program/disassembly';
import type { Session } from './session';
import { compare } from './views/compare';
import { Views } from './views/views';

/** Frames count from the outermost, so that one keeps its id from step to step. */
interface FrameKey {
  readonly waveId: number;
  readonly level: number;
}

export class Inspector {
  readonly variables = new Variables();
  readonly views: Views;
  private readonly frameKeys: FrameKey[] = [];
  private readonly frameIds = new Map<string, number>();
  /** The wave whose variables were asked for last. Addresses in LDS and scratch are its own. */
  private viewedId: number | undefined;
  private cachedGroups: readonly ItemGroup[] | undefined;

  constructor(
    private readonly session: Session,
    private readonly emit: (event: DebuggerEvent) => void,
  ) {
    this.views = new Views(session, (focus) => emit({ kind: 'edited', focus }));
  }

  /** For each new stop. */
  reset(): void {
    this.variables.clear();
    this.viewedId = undefined;
  }

  threads(): ThreadView[] {
    const { grid } = this.session.run;
    return this.session.listedWaves().map((wave) => ({ id: grid.idOf(wave), name: grid.waveName(grid.idOf(wave)) }));
  }

  frames(waveId: number): FrameView[] {
    const frames = framesOf(this.session.run, this.session.stoppedWave(waveId), this.session.depthOf(waveId));
    return frames.map(({ name, place, pc }, index) => {
      return {
        id: this.idOfFrame({ waveId, level: frames.length - 1 - index }),
        name,
        place,
        // The top frame may stand for a function of the library that it has called.
        address: referenceOfPc(index === 0 ? this.session.stoppedWave(waveId).place : pc),
      };
    });
  }

  scopes(frameId: number): ScopeView[] {
    const scope = this.scopeOf(frameId);
    const { waveId } = scope();
    if (waveId !== (this.viewedId ?? this.session.focusedId)) this.emit({ kind: 'viewpoint' });
    this.viewedId = waveId;
    return [...variableGroups(scope()), ...this.groups, ...accessGroups(scope())].map(
      ({ name, holdsRegisters, items }) => {
        return { name, holdsRegisters, reference: this.variables.referenceTo(scope, items) };
      },
    );
  }

  evaluate(text: string, frameId: number | undefined, style: Style): ValueView {
    return this.variables.view(this.scopeOf(frameId), itemOf(text.trim()), style);
  }

  /** A line typed in the console: a command, an assignment or an expression. */
  async execute(text: string, frameId: number | undefined, style: Style): Promise<ValueView> {
    const command = parseCommand(text);
    if (command?.kind === 'help') return { text: HELP, reference: 0 };
    const scope = this.scopeOf(frameId);
    if (command) return { text: await this.obey(command, scope()), reference: 0 };
    const [target, value = ''] = splitAt('=', text) ?? [];
    return target ? this.assign({ name: target, frameId }, value, style) : this.evaluate(text, frameId, style);
  }

  assign(subject: Subject, value: string, style: Style): ValueView {
    const { scope: source, item } = this.resolve(subject);
    // A front end offers the text that it shows for editing, other readings included.
    const withoutReadings = value.replace(/^\s*(-?\d[\w.+-]*)(?:\s+(?:\([^()]*\)|<[^<>]*>|'.+'))+\s*$/, '$1');
    const scope = source();
    const assigned = evaluate(parseExpression(withoutReadings), scope);
    const { location, bytes } = bytesToAssign(evaluate(item.expression, scope), assigned);
    this.session.edit(scope, location, bytes);
    this.emit({ kind: 'edited' });
    return this.variables.view(source, item, style);
  }

  async moveFocus(move: FocusMove): Promise<void> {
    const { grid } = this.session.run;
    const current =
      'by' in move && move.threadId !== undefined ? this.session.laneOf(move.threadId) : this.session.focus;
    const target =
      'to' in move ? grid.resolve(parseFocusTarget(move.to), current) : grid.neighbour(current, move.unit, move.by);
    await this.session.moveFocus(target, current.waveId);
  }

  complete(text: string, frameId: number | undefined): Completion[] {
    return complete(text, this.scopeOf(frameId)(), this.groups);
  }

  inlineValues(frameId: number, lines: readonly WrittenLine[]): InlineValue[] {
    return inlineValues(this.scopeOf(frameId)(), lines);
  }

  /** Throws with the reason if the subject can't be watched. */
  describeWatch(subject: Subject): WatchView {
    const { scope, item } = this.resolve(subject);
    const watched = watchedOf(item.expression, scope());
    const { waveId, location } = watched;
    const { grid } = this.session.run;
    const lane = location.lane === undefined ? '' : ` lane ${location.lane}`;
    const isOwn = location.space !== 'global';
    return {
      dataId: dataIdOf(watched),
      description: isOwn ? `${item.text} in ${grid.positionOf(waveId)}${lane}` : item.text,
    };
  }

  readMemory(reference: string, offset: number, count: number): MemoryView {
    const scope = this.viewedScope();
    return readMemory(scope, locationOfReference(scope, reference, offset), count);
  }

  writeMemory(reference: string, offset: number, bytes: Uint8Array): void {
    const scope = this.viewedScope();
    this.session.edit(scope, locationOfReference(scope, reference, offset), bytes);
    this.emit({ kind: 'edited' });
  }

  private viewedScope(): WaveScope {
    const { session } = this;
    const { waveId, lane } = session.laneOf(this.viewedId ?? session.focus.waveId);
    return new WaveScope(session.run, session.stoppedWave(waveId), lane);
  }

  private get groups(): readonly ItemGroup[] {
    this.cachedGroups ??= scopeGroups(this.session.run);
    return this.cachedGroups;
  }

  private async obey(command: Exclude<Command, { kind: 'help' }>, scope: WaveScope): Promise<string> {
    const { session } = this;
    const { grid } = session.run;
    if (command.kind === 'info') return describe(command.topic, scope, session.listedWaves(), this.groups);
    if (command.kind === 'lanes') return describeInLanes(parseExpression(command.expression), scope);
    if (command.kind === 'compare') return compare(command, scope);
    if (command.kind === 'whoRaced') await session.findOtherAccess();
    else if (command.kind === 'who') {
      await session.findWriter(watchedOf(parseExpression(command.expression), scope), command.expression);
    } else {
      const current = session.laneOf(scope.waveId);
      if (Object.values(command.target).every((part) => part === undefined)) return grid.laneName(current);
      await session.moveFocus(grid.resolve(command.target, current), current.waveId);
    }
    return grid.laneName(session.focus);
  }

  private resolve({ name, reference, frameId }: Subject): { readonly scope: ScopeSource; readonly item: Item } {
    return reference ? this.variables.find(reference, name) : { scope: this.scopeOf(frameId), item: itemOf(name) };
  }

  /** Without a frame, that of the focus. */
  scopeOf(frameId: number | undefined): ScopeSource {
    const { session } = this;
    const key = frameId === undefined ? undefined : this.frameKeys[frameId - 1];
    if (frameId !== undefined && !key) throw new UserError(`there is no frame ${frameId}`);
    const waveId = key?.waveId ?? session.focus.waveId;
    const frames = framesOf(session.run, session.stoppedWave(waveId), session.depthOf(waveId));
    const { pc, depth, callee } = frames[key ? frames.length - 1 - key.level : 0] ?? {};
    return () =>
      new WaveScope(session.run, session.stoppedWave(waveId), session.laneOf(waveId).lane, pc, depth, { callee });
  }

  private idOfFrame(key: FrameKey): number {
    const name = `${key.waveId}/${key.level}`;
    const id = this.frameIds.get(name) ?? this.frameKeys.push(key);
    this.frameIds.set(name, id);
    return id;
  }
}

function watchedOf(expression: Expression, scope: WaveScope): Watched {
  const extent = extentOf(evaluate(expression, scope));
  if (!extent) throw new UserError('only registers and memory are written');
  if (extent.bytes > MOST_WATCHED_BYTES) {
    throw new UserError(`at most ${MOST_WATCHED_BYTES} bytes can be watched; choose a part, as in y[0:255]`);
  }
  return { waveId: scope.waveId, ...extent };
}
