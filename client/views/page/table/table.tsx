/** A grid with a cursor that renders only the cells in sight. */
import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Cell, Span } from '../../../../core/debugger/views/model';
import { classes } from '../controls';
import { useSize } from '../hooks';
import { takeStrayKeyboard } from '../keyboard';
import { Axis, clamp, indexesOf } from '../scrolling';
import { CellEditor } from './cell-editor';
import { destinationOf, type Position, useFollowing, useTableCursor } from './table-cursor';

export interface TableCell extends Cell {
  readonly class?: string;
  readonly title?: string;
}

export interface TableRow {
  readonly label: ComponentChildren;
  readonly class?: string;
  /** Text that stands across all columns, in place of their cells. */
  readonly whole?: TableCell;
  cellAt(column: number): TableCell | undefined;
}

export interface TableProps {
  readonly label: string;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly labelWidth: number;
  /** With `fit`, all columns share the width, and cells show only their colour. */
  readonly cellWidth: number | 'fit';
  readonly rowHeight?: number;
  readonly showsHeat?: boolean;
  readonly corner?: ComponentChildren;
  readonly headerAt?: (column: number) => TableCell;
  readonly rowAt: (row: number) => TableRow | undefined;
  /** The cursor goes here whenever this changes, other than through `onActivate`. */
  readonly follow?: Partial<Position>;
  readonly onScroll?: (rows: Span, columns: Span) => void;
  /** A click, or Enter. */
  readonly onActivate?: (position: Position) => void;
  /** Whether a click on a row's label counts as one on a cell. */
  readonly activatesByLabel?: boolean;
  /** What stores the text of a cell, if it can be changed. It resolves to whether the text was taken. */
  readonly editorAt?: (position: Position) => ((text: string) => Promise<boolean>) | undefined;
  readonly onCopy?: (rows: Span) => void;
  /** Says whether it has used a key. */
  readonly onKey?: (key: string, position: Position) => boolean;
}

const ROW_HEIGHT = 20;
const CELL_PADDING = 13;
const NARROWEST_FITTED_CELL = 4;
const WIDEST_FITTED_CELL = 28;
/** Of narrower columns, only every second, fourth or eighth has room for a number. */
const COLUMN_NUMBER_WIDTH = 20;

/** The pixels that a cell needs for its text. */
export function widthOfText(characters: number): number {
  const probe = document.querySelector('.probe');
  const characterWidth = (probe?.getBoundingClientRect().width ?? 0) / (probe?.textContent?.length ?? 1);
  return Math.ceil(characters * characterWidth) + CELL_PADDING;
}

export function longest(texts: readonly string[]): number {
  return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

export function Table(props: TableProps): VNode {
  const { rowCount, columnCount, labelWidth, rowHeight = ROW_HEIGHT, headerAt, follow } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const size = useSize(scroller);
  const [isEditing, setEditing] = useState(false);

  const room = size.width - labelWidth;
  const fittedWidth = clamp(Math.floor(room / columnCount), NARROWEST_FITTED_CELL, WIDEST_FITTED_CELL);
  const cellWidth = props.cellWidth === 'fit' ? fittedWidth : props.cellWidth;
  const down = new Axis(rowCount, rowHeight, size.height - (headerAt ? ROW_HEIGHT : 0));
  const across = new Axis(columnCount, cellWidth, room);
  const { rows, columns, cursor, selected, moveTo, selectAll, onScroll } = useTableCursor(scroller, down, across);

  useLayoutEffect(takeStrayKeyboard, []);
  const expectEcho = useFollowing(size.width > 0 ? follow : undefined, moveTo);
  useLayoutEffect(() => props.onScroll?.(rows, columns), [rows.first, rows.count, columns.first, columns.count]);

  function activate(position: Position): void {
    expectEcho(position);
    props.onActivate?.(position);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== scroller.current || event.altKey) return;
    const hasControl = event.ctrlKey || event.metaKey;
    const destination = destinationOf(event.key, hasControl, cursor, down, across);
    const key = hasControl ? `Control+${event.key}` : event.key;
    if (destination) moveTo({ ...cursor, ...destination }, event.shiftKey);
    else if (key === 'Enter' || key === ' ') activate(cursor);
    else if (key === 'F2') setEditing(props.editorAt?.(cursor) !== undefined);
    else if (key === 'Control+a') selectAll();
    else if (key === 'Control+c') props.onCopy?.(selected);
    else if (!props.onKey?.(key, cursor)) return;
    // Other keys go on to VS Code, so F10 steps from here too.
    event.preventDefault();
    event.stopPropagation();
  }

  function onCellClick(position: Position, event: MouseEvent): void {
    moveTo(position, event.shiftKey);
    if (event.detail > 1) setEditing(props.editorAt?.(position) !== undefined);
    else if (!event.shiftKey) activate(position);
  }

  function renderCell(cell: TableCell | undefined, position: Position, isWhole: boolean): VNode {
    const isCursor = position.row === cursor.row && (isWhole || position.column === cursor.column);
    const store = isCursor && isEditing ? props.editorAt?.(cursor) : undefined;
    const heat = props.showsHeat && !isWhole ? cell?.heat : undefined;
    const stopEditing = (): void => {
      setEditing(false);
      scroller.current?.focus();
    };
    return (
      <div
        key={isWhole ? 'whole' : position.column}
        role="gridcell"
        id={isCursor ? cursorId : undefined}
        aria-colindex={position.column + 2}
        class={classes(
          'cell',
          cell?.class,
          isWhole && 'whole',
          isCursor && 'cursor',
          cell?.isChanged && 'changed',
          heat !== undefined && 'heated',
        )}
        style={heat === undefined ? undefined : { '--heat': `${heat * 100}%` }}
        title={cell?.title ?? cell?.text}
        onClick={(event) => store || onCellClick(position, event)}
      >
        {store ? <CellEditor text={cell?.text ?? ''} store={store} onClose={stopEditing} /> : <span>{cell?.text}</span>}
      </div>
    );
  }

  function renderHeader(header: TableCell, column: number): VNode {
    const hasRoom = column % 2 ** Math.max(0, Math.ceil(Math.log2(COLUMN_NUMBER_WIDTH / cellWidth))) === 0;
    const onClick = (): void => props.onActivate?.({ row: cursor.row, column });
    return (
      <div key={column} role="columnheader" class={classes('cell', header.class)} onClick={onClick}>
        {hasRoom && header.text}
      </div>
    );
  }

  function renderRow(row: number): VNode {
    const content = props.rowAt(row);
    const isSelected = row >= selected.first && row < selected.first + selected.count;
    return (
      <div
        key={row}
        role="row"
        aria-rowindex={row + 2}
        aria-selected={isSelected}
        class={classes('row', content?.class)}
      >
        <div
          role="rowheader"
          class="label"
          onClick={(event) =>
            props.activatesByLabel ? onCellClick({ ...cursor, row }, event) : moveTo({ row }, event.shiftKey)
          }
        >
          {content?.label}
        </div>
        {content?.whole
          ? renderCell(content.whole, { row, column: cursor.column }, true)
          : indexesOf(columns).map((column) => renderCell(content?.cellAt(column), { row, column }, false))}
      </div>
    );
  }

  return (
    <div
      ref={scroller}
      role="grid"
      tabIndex={0}
      class={classes('table', props.cellWidth === 'fit' && 'fitted')}
      aria-label={props.label}
      aria-rowcount={rowCount + 1}
      aria-colcount={columnCount + 1}
      aria-activedescendant={cursorId}
      style={{ '--label-width': `${labelWidth}px`, '--cell-width': `${cellWidth}px`, '--row-height': `${rowHeight}px` }}
      onKeyDown={onKeyDown}
      onScroll={onScroll}
    >
      <div style={{ width: `calc(100% + ${across.travel}px)`, height: `calc(100% + ${down.travel}px)` }}>
        <div class="viewport" style={{ width: `${size.width}px`, height: `${size.height}px` }}>
          {headerAt && (
            <div role="row" aria-rowindex={1} class="row header">
              <div role="columnheader" class="label">
                {props.corner}
              </div>
              {indexesOf(columns).map((column) => renderHeader(headerAt(column), column))}
            </div>
          )}
          {indexesOf(rows).map(renderRow)}
        </div>
      </div>
    </div>
  );
}
