/** A table's cursor, its selected rows, and which part of it is in sight. */
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Span } from '../../../../core/debugger/views/model';
import { type Axis, clamp } from '../scrolling';

export interface Position {
  readonly row: number;
  readonly column: number;
}

export interface TableCursor {
  readonly rows: Span;
  readonly columns: Span;
  readonly cursor: Position;
  readonly selected: Span;
  readonly moveTo: (wanted: Partial<Position>, extendsSelection?: boolean) => void;
  readonly selectAll: () => void;
  readonly onScroll: () => void;
}

export function useTableCursor(scroller: RefObject<HTMLElement | null>, down: Axis, across: Axis): TableCursor {
  const [origin, setOrigin] = useState<Position>({ row: 0, column: 0 });
  const [selection, setSelection] = useState({ row: 0, column: 0, anchor: 0 });
  const [rows, columns] = [down.spanFrom(origin.row), across.spanFrom(origin.column)];
  const within = ({ row, column }: Position): Position => {
    return { row: clamp(row, 0, down.count - 1), column: clamp(column, 0, across.count - 1) };
  };
  const cursor = within(selection);
  const anchor = clamp(selection.anchor, 0, down.count - 1);

  const moveTo: TableCursor['moveTo'] = (wanted, extendsSelection = false) => {
    const to = within({ ...cursor, ...wanted });
    setSelection({ ...to, anchor: extendsSelection ? anchor : to.row });
    setOrigin({
      row: wanted.row === undefined ? rows.first : down.revealing(to.row, rows.first),
      column: across.revealing(to.column, columns.first),
    });
  };

  // Columns widen with their values, which must not push the cursor out of sight.
  const wasInSight = useRef(false);
  useLayoutEffect(() => {
    if (wasInSight.current) setOrigin((last) => ({ ...last, column: across.revealing(cursor.column, columns.first) }));
  }, [across.fitting]);
  useLayoutEffect(() => {
    wasInSight.current = columns.count > 0 && across.revealing(cursor.column, columns.first) === columns.first;
  });

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    if (down.firstAt(element.scrollTop, rows.first) !== rows.first) element.scrollTop = down.positionOf(rows.first);
    if (across.firstAt(element.scrollLeft, columns.first) !== columns.first) {
      element.scrollLeft = across.positionOf(columns.first);
    }
  }, [origin, down.travel, across.travel]);

  return {
    rows,
    columns,
    cursor,
    selected: { first: Math.min(anchor, cursor.row), count: Math.abs(anchor - cursor.row) + 1 },
    moveTo,
    selectAll: () => setSelection({ ...cursor, row: 0, anchor: down.count - 1 }),
    onScroll: () => {
      const { scrollTop = 0, scrollLeft = 0 } = scroller.current ?? {};
      setOrigin({ row: down.firstAt(scrollTop, rows.first), column: across.firstAt(scrollLeft, columns.first) });
    },
  };
}

/**
 * Moves the cursor whenever `goal` changes. The returned function announces a goal that the user has asked for:
 * by the time that it comes back, further keys may have moved the cursor on.
 */
export function useFollowing(
  goal: Partial<Position> | undefined,
  moveTo: TableCursor['moveTo'],
): (asked: Position) => void {
  const asked = useRef<Position[]>([]);
  useLayoutEffect(() => {
    if (!goal) return;
    const echo = asked.current.findIndex(({ row, column }) => row === (goal.row ?? row) && column === goal.column);
    asked.current = echo < 0 ? [] : asked.current.slice(echo + 1);
    if (echo < 0) moveTo(goal);
  }, [goal?.row, goal?.column]);
  return (position) => void asked.current.push(position);
}

export function destinationOf(
  key: string,
  hasControl: boolean,
  { row, column }: Position,
  down: Axis,
  across: Axis,
): Partial<Position> | undefined {
  const destinations: Partial<Record<string, Partial<Position>>> = {
    ArrowUp: { row: row - 1 },
    ArrowDown: { row: row + 1 },
    ArrowLeft: { column: column - 1 },
    ArrowRight: { column: column + 1 },
    PageUp: { row: row - down.fitting },
    PageDown: { row: row + down.fitting },
    Home: { column: 0, row: hasControl ? 0 : row },
    End: { column: across.count - 1, row: hasControl ? down.count - 1 : row },
  };
  return destinations[key];
}
