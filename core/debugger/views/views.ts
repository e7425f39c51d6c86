/** Answers the graphical views of one dispatch. */
import type { Location } from '../expression/value';
import type { Lane } from '../grid';
import { WaveScope } from '../inspection/wave-scope';
import type { FocusDescription } from '../model';
import type { Session } from '../session';
import { Aliases } from './aliases';
import { operandRows, type RowSource, vectorRows } from './lane-rows';
import { Baseline } from './lane-values';
import { encodeLaneEdit, laneRow } from './lanes';
import { findProduct, matricesOf } from './matrices';
import { encodeMemoryEdit, memoryChoices, memoryImage, memoryTable } from './memory';
import type { Lanes, LanesQuery, Matrices, ViewAnswer, ViewName, ViewQuery } from './model';
import { describeWaves, execOf, instructionTextAt } from './waves';

type Answerers = { [Name in ViewName]: (query: ViewQuery<Name>, scope: WaveScope) => ViewAnswer<Name> };

export class Views {
  private readonly aliases: Aliases;
  private registerRows: readonly RowSource[] | undefined;
  /** The expressions in sight that aren't plain registers. */
  private watches: readonly string[] = [];
  private baseline: Baseline | undefined;

  private readonly answerers: Answerers = {
    lanes: (query, scope) => this.lanes(query, scope),
    assignLane: (edit, scope) => this.edit(scope, encodeLaneEdit(edit, scope)),
    matrices: (_, scope) => this.matrices(scope),
    waves: ({ rows }, scope) => describeWaves(scope, rows),
    selectLane: (lane, scope) => this.selectLane(lane, scope),
    memories: (_, scope) => memoryChoices(scope),
    memoryTable,
    memoryImage,
    assignMemory: (edit, scope) => this.edit(scope, encodeMemoryEdit(edit, scope)),
  };

  constructor(
    private readonly session: Session,
    private readonly onEdit: (focus?: FocusDescription) => void,
  ) {
    this.aliases = new Aliases(session.run);
  }

  answer<Name extends ViewName>(name: Name, query: ViewQuery<Name>, scope: WaveScope): ViewAnswer<Name> {
    return this.answerers[name](query, scope);
  }

  /** Remembers a wave that is about to move, to mark what the motion changes. */
  beforeMotion(waveId: number): void {
    const { session } = this;
    const scope = WaveScope.ofFirstActiveLane(session.run, session.stoppedWave(waveId), session.depthOf(waveId));
    this.baseline = new Baseline(scope, this.watches);
  }

  private lanes({ watches, formats, onlyChanged, rows }: LanesQuery, scope: WaveScope): Lanes {
    const { code, grid } = scope.debuggee;
    this.registerRows ??= vectorRows(scope.debuggee);
    const sources = [
      ...(scope.sourceNames ? [] : operandRows(code, scope.pc)),
      ...watches.map((text): RowSource => ({ section: 'watch', expression: text, name: text })),
      ...(scope.sourceNames?.locals() ?? []).map(
        (name): RowSource => ({ section: 'variable', expression: name, name }),
      ),
      ...this.registerRows.filter((row) => !onlyChanged || this.hasChanged(row, scope)),
    ];
    const shown = sources.slice(rows.first, rows.first + rows.count);
    this.watches = shown.filter(({ registers }) => !registers).map(({ expression }) => expression);
    const aliasOf = this.aliases.at(scope.pc);
    const wanted = new Map(Object.entries(formats));
    return {
      waveId: scope.waveId,
      position: grid.positionOf(scope.waveId),
      focusedLane: scope.lane,
      exec: execOf(scope.wave, grid.waveSize),
      instruction: scope.sourceNames ? scope.debuggee.describePlace(scope.pc) : instructionTextAt(code, scope.pc),
      hasMatrices: findProduct(code, scope.pc) !== undefined,
      rowCount: sources.length,
      firstRow: rows.first,
      rows: shown.map((source) => ({
        ...laneRow(source, scope, this.baselineOf(scope), wanted.get(source.expression)),
        alias: source.registers && aliasOf(source.registers),
      })),
    };
  }

  /** At a stop, VS Code gives the keyboard to the editor, so a change of lane within the shown wave makes none. */
  private selectLane(target: Lane, scope: WaveScope): 'stopped' | 'same stop' {
    const { session } = this;
    session.chooseLane(target);
    if (target.waveId === scope.waveId) {
      this.onEdit(session.describeFocus(target.waveId));
      return 'same stop';
    }
    void session.moveFocus(target, target.waveId);
    return 'stopped';
  }

  private matrices(scope: WaveScope): Matrices | null {
    const { code } = scope.debuggee;
    const found = findProduct(code, scope.pc);
    if (!found) return null;
    return {
      instruction: instructionTextAt(code, found.pc),
      isPast: found.pc !== scope.pc,
      waveId: scope.waveId,
      focusedLane: scope.lane,
      operands: matricesOf(found.product, scope, this.baselineOf(scope)),
    };
  }

  private hasChanged({ registers }: RowSource, scope: WaveScope): boolean {
    const baseline = this.baselineOf(scope);
    if (!baseline || !registers) return false;
    const { waveSize } = scope.debuggee.grid;
    const words = scope.wave.vectors.subarray(registers.index * waveSize, (registers.index + 1) * waveSize);
    return words.some((word, lane) => word !== baseline.vectorWord(registers.index, lane));
  }

  private baselineOf({ waveId }: WaveScope): Baseline | undefined {
    return this.baseline?.waveId === waveId ? this.baseline : undefined;
  }

  private edit(scope: WaveScope, { location, bytes }: { location: Location; bytes: Uint8Array }): void {
    this.session.edit(scope, location, bytes);
    this.onEdit();
  }
}
