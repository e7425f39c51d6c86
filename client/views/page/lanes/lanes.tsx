/** Registers and watches, lane by lane. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Cell, Format, LaneRow, Lanes, Span } from '../../../../core/debugger/views/model';
import { request } from '../bridge';
import { Button, classes, Entry, Message, Notice, Toolbar } from '../controls';
import { useAnswer, useNotices, usePreferences, type ViewProps } from '../hooks';
import { clamp, withMargin } from '../scrolling';
import { copyAsCsv } from '../table/copy';
import { longest, Table, type TableProps, type TableRow, widthOfText } from '../table/table';
import type { Position } from '../table/table-cursor';
import { LaneLabel } from './lane-label';
import { MatrixView } from './matrix';

interface Preferences {
  readonly watches: readonly string[];
  readonly formats: Readonly<Record<string, Format>>;
  readonly onlyChanged: boolean;
  readonly showsHeat: boolean;
  readonly fitsLanes: boolean;
}

const DEFAULTS: Preferences = { watches: [], formats: {}, onlyChanged: false, showsHeat: false, fitsLanes: false };

const LABEL_WIDTH = 236;
const FEWEST_CHARACTERS = 4;
const MOST_CHARACTERS = 32;

/** F goes through these; the row's menu has all. */
const COMMON_FORMATS: readonly Format[] = ['hex', 'signed', 'unsigned', 'f32', 'f16x2', 'bf16x2'];

export function LanesView({ subject, saved }: ViewProps): VNode {
  const [preferences, prefer] = usePreferences(DEFAULTS, saved);
  const { watches, formats, onlyChanged, showsHeat, fitsLanes } = preferences;
  const [rows, setRows] = useState<Span>(withMargin({ first: 0, count: 1 }));
  const [wantsMatrix, setWantsMatrix] = useState(false);
  const notices = useNotices();
  const query = { watches, formats, onlyChanged, rows };
  const { answer: lanes, problem } = useAnswer('lanes', query, subject);
  if (!lanes) return <Message>{problem ?? 'Waiting for the kernel to stop…'}</Message>;
  if (wantsMatrix && lanes.hasMatrices) return <MatrixView subject={subject} onClose={() => setWantsMatrix(false)} />;

  const texts = lanes.rows.flatMap((row) => (sharedCell(row) ? [] : row.cells.map(({ text }) => text)));
  // In steps of two, so that the columns don't jump with every digit.
  const characters = clamp(2 * Math.ceil(longest(texts) / 2), FEWEST_CHARACTERS, MOST_CHARACTERS);

  const rowAt = (row: number): LaneRow | undefined => lanes.rows[row - lanes.firstRow];
  const unwatch = (expression: string): void => prefer({ watches: watches.filter((text) => text !== expression) });
  const setFormat = (expression: string, format: Format | undefined): void => {
    const { [expression]: _previous, ...others } = formats;
    prefer({ formats: format ? { ...others, [expression]: format } : others });
  };
  const copy = (span: Span): void =>
    copyAsCsv(request('lanes', { ...query, rows: span }).then(fieldsOf), span.count, notices);

  const editorAt: TableProps['editorAt'] = ({ row, column: lane }) => {
    const { expression, format, isEditable } = rowAt(row) ?? {};
    if (!isEditable || !format || expression === undefined) return undefined;
    return (text) => notices.attempt(request('assignLane', { expression, format, lane, text }));
  };

  const onKey = (key: string, { row }: Position): boolean => {
    const { expression, format, section } = rowAt(row) ?? {};
    if (expression === undefined) return false;
    if (key === 'Delete' && section === 'watch') unwatch(expression);
    else if (key === 'f' && format)
      setFormat(expression, COMMON_FORMATS[(COMMON_FORMATS.indexOf(format) + 1) % COMMON_FORMATS.length]);
    else return false;
    return true;
  };

  const tableRow = (index: number): TableRow | undefined => {
    const row = rowAt(index);
    if (!row) return undefined;
    const isChosen = Object.hasOwn(formats, row.expression);
    return {
      class: classes(row.section, index > 0 && rowAt(index - 1)?.section !== row.section && 'starts-section'),
      label: <LaneLabel row={row} isChosen={isChosen} onFormat={setFormat} onRemove={unwatch} />,
      whole: row.problem === undefined ? sharedCell(row) : { text: row.problem, class: 'problem' },
      cellAt(lane) {
        const cell = row.cells[lane];
        const title = `${row.name} in lane ${lane}${lanes.exec[lane] ? '' : ' (inactive)'}: ${cell?.text}`;
        const isSpecial = /nan|inf/.test(cell?.text ?? '');
        return cell && { ...cell, title, class: classes(laneClass(lanes, lane), isSpecial && 'special') };
      },
    };
  };

  return (
    <>
      <Toolbar>
        <code class="subject" title={lanes.instruction}>
          {lanes.instruction}
        </code>
        {lanes.hasMatrices && (
          <Button label="Matrix" title="Show the operands as matrices" onPress={() => setWantsMatrix(true)} />
        )}
        <Entry
          label="Add a watch"
          hint="Watch an expression"
          size={22}
          onEnter={(text) => prefer({ watches: [...new Set([...watches, text])] })}
        />
        <Button
          label="Changed"
          title="List only the registers that the last step changed"
          isOn={onlyChanged}
          onPress={() => prefer({ onlyChanged: !onlyChanged })}
        />
        <Button
          label="Heat map"
          title="Colour each row from its least value to its greatest"
          isOn={showsHeat}
          onPress={() => prefer({ showsHeat: !showsHeat })}
        />
        <Button
          label="Fit"
          title="Show all lanes at once, as colours"
          isOn={fitsLanes}
          onPress={() => prefer({ fitsLanes: !fitsLanes })}
        />
        <Button
          label="Copy CSV"
          title="Copy all rows. Ctrl+C copies the selected ones."
          onPress={() => copy({ first: 0, count: lanes.rowCount })}
        />
      </Toolbar>
      <Table
        label="Lanes"
        rowCount={lanes.rowCount}
        columnCount={lanes.exec.length}
        labelWidth={LABEL_WIDTH}
        cellWidth={fitsLanes ? 'fit' : widthOfText(characters)}
        showsHeat={showsHeat || fitsLanes}
        corner={`${lanes.position} · ${lanes.exec.filter(Boolean).length} of ${lanes.exec.length} active`}
        headerAt={(lane) => ({ text: String(lane), class: laneClass(lanes, lane) })}
        rowAt={tableRow}
        follow={{ column: lanes.focusedLane }}
        onScroll={(shown) => setRows(withMargin(shown))}
        onActivate={({ column: lane }) => void notices.attempt(request('selectLane', { waveId: lanes.waveId, lane }))}
        editorAt={editorAt}
        onCopy={copy}
        onKey={onKey}
      />
      <Notice notice={notices.notice} />
    </>
  );
}

/** A value that is shown once for all lanes. So is a pointer that all have, which would widen every column. */
function sharedCell({ cells, format }: LaneRow): Cell | undefined {
  const [first] = cells;
  const isShared = cells.length === 1 || (format === undefined && cells.every(({ text }) => text === first?.text));
  return isShared ? first : undefined;
}

function laneClass({ exec, focusedLane }: Lanes, lane: number): string {
  return classes(!exec[lane] && 'inactive', lane === focusedLane && 'focused');
}

function fieldsOf({ exec, rows }: Lanes): string[][] {
  const header = ['name', 'format', ...exec.map((isActive, lane) => `lane ${lane}${isActive ? '' : ' (inactive)'}`)];
  const body = rows.map(({ name, format = '', cells }) => [
    name,
    format,
    ...exec.map((_, lane) => (cells[lane] ?? cells[0])?.text ?? ''),
  ]);
  return [header, ...body];
}
