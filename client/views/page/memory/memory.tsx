/** A buffer, LDS or scratch, as a table or an image. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { MEMORY_TYPES, type MemoryShape, type MemoryTable, type Span } from '../../../../core/debugger/views/model';
import { countOf } from '../../../../core/support/wording';
import { request } from '../bridge';
import { Button, Choice, classes, Entry, Message, Notice, Toolbar } from '../controls';
import { type Notices, useAnswer, useNotices, usePreferences, type ViewProps } from '../hooks';
import { withMargin } from '../scrolling';
import { copyAsCsv } from '../table/copy';
import { longest, Table, widthOfText } from '../table/table';
import { MemoryPicture } from './memory-picture';

interface Preferences {
  readonly chosen: string;
  /** By expression. */
  readonly shapes: Readonly<Record<string, MemoryShape>>;
  readonly mode: (typeof MODES)[number];
  readonly showsHeat: boolean;
}

const MODES = ['Table', 'Image', 'RGB image'] as const;
const DEFAULTS: Preferences = { chosen: '', shapes: {}, mode: 'Table', showsHeat: false };
const START = withMargin({ first: 0, count: 16 });
const FEWEST_CHARACTERS = 5;
/** The most rows, and the most columns, that the debugger gives at once. */
const LONGEST_COPY = 1024;

export function MemoryView({ subject, saved }: ViewProps): VNode {
  const [{ chosen, shapes, mode, showsHeat }, prefer] = usePreferences(DEFAULTS, saved);
  const [typed, setTyped] = useState<readonly string[]>([]);
  const [shown, setShown] = useState({ rows: START, columns: START });
  const [goal, setGoal] = useState<number>();
  const notices = useNotices();
  const { answer: memories } = useAnswer('memories', {}, subject);
  const choices = [...(memories ?? []), ...typed.map((text) => ({ name: text, expression: text }))];
  const choice = choices.find(({ name }) => name === chosen) ?? choices[0];
  const shape = choice && { ...shapes[choice.name], expression: choice.expression };
  const isTable = mode === 'Table';
  const table = useAnswer('memoryTable', isTable && shape ? { ...shape, ...shown } : undefined, subject);
  const image = useAnswer(
    'memoryImage',
    !isTable && shape ? { ...shape, isColor: mode !== 'Image' } : undefined,
    subject,
  );
  if (!memories) return <Message>Waiting for the kernel to stop…</Message>;

  const { answer: layout, problem } = isTable ? table : image;
  const reshape = (changes: Partial<MemoryShape>): void => {
    if (choice && shape) prefer({ shapes: { ...shapes, [choice.name]: { ...shape, ...changes } } });
  };
  const withCount = (text: string, least: number, use: (count: number) => void): void => {
    if (Number.isSafeInteger(Number(text)) && Number(text) >= least) use(Number(text));
    else void notices.attempt(Promise.reject(new Error(`Write a whole number, ${least} or more.`)));
  };
  const goTo = (index: number): void => {
    setGoal(index);
    prefer({ mode: 'Table' });
  };
  const show = (name: string): void => {
    if (!choices.some((candidate) => candidate.name === name)) setTyped([...typed, name]);
    setGoal(undefined);
    prefer({ chosen: name });
  };
  return (
    <>
      <Toolbar>
        {choice && (
          <Choice label="Memory" value={choice.name} values={choices.map(({ name }) => name)} onChoose={show} />
        )}
        <Entry
          label="Expression"
          hint="Array or address"
          title="Such as y[64:127], (f16*)s[4:5] or local#256"
          size={18}
          onEnter={show}
        />
        <Choice label="Show as" value={mode} values={MODES} onChoose={(value) => prefer({ mode: value })} />
        {layout && (
          <>
            <Choice label="Type" value={layout.type} values={MEMORY_TYPES} onChoose={(type) => reshape({ type })} />
            <Entry
              label="Width"
              hint={`${layout.width} wide`}
              title="Elements in a row"
              size={9}
              onEnter={(text) => withCount(text, 1, (width) => reshape({ width }))}
            />
            <Entry label="Go to index" hint="Go to index" size={10} onEnter={(text) => withCount(text, 0, goTo)} />
            <span class="subject quiet">{`${countOf(layout.length, 'element')} at ${layout.reference}`}</span>
            {isTable && <Button label="Heat map" isOn={showsHeat} onPress={() => prefer({ showsHeat: !showsHeat })} />}
            <Button
              label="Hex editor"
              title="Open in VS Code's memory inspector"
              onPress={() => void notices.attempt(request('openMemory', { reference: layout.reference }))}
            />
          </>
        )}
      </Toolbar>
      {!shape && (
        <Message>This launch has no buffers and no LDS. Type an array or an address to see what is there.</Message>
      )}
      {problem !== undefined && <Message>{problem}</Message>}
      {isTable && shape && table.answer && table.query?.expression === shape.expression && (
        <Elements
          key={shape.expression}
          table={table.answer}
          shape={shape}
          goal={goal}
          showsHeat={showsHeat}
          notices={notices}
          onScroll={(rows, columns) => setShown({ rows: withMargin(rows), columns: withMargin(columns) })}
        />
      )}
      {!isTable && image.answer && <MemoryPicture image={image.answer} onChoose={goTo} />}
      <Notice notice={notices.notice} />
    </>
  );
}

interface ElementsProps {
  readonly table: MemoryTable;
  readonly shape: MemoryShape;
  /** An index to put the cursor on. */
  readonly goal: number | undefined;
  readonly showsHeat: boolean;
  readonly notices: Notices;
  readonly onScroll: (rows: Span, columns: Span) => void;
}

function Elements({ table, shape, goal, showsHeat, notices, onScroll }: ElementsProps): VNode {
  const { width, length, rows, firstRow, firstColumn } = table;
  const copy = (span: Span): void => {
    const fetchFields = async (): Promise<string[][]> => {
      if (Math.max(span.count, width) > LONGEST_COPY) {
        throw new Error(
          `At most ${LONGEST_COPY} rows of ${LONGEST_COPY} can be copied. A launch can save whole buffers.`,
        );
      }
      const copied = await request('memoryTable', { ...shape, rows: span, columns: { first: 0, count: width } });
      const header = ['index', ...Array.from({ length: width }, (_, column) => String(column))];
      return [
        header,
        ...copied.rows.map((cells, row) => [String((span.first + row) * width), ...cells.map(({ text }) => text)]),
      ];
    };
    copyAsCsv(fetchFields(), span.count, notices);
  };
  return (
    <Table
      label="Memory"
      rowCount={Math.ceil(length / width)}
      columnCount={width}
      labelWidth={widthOfText(String(length).length + FEWEST_CHARACTERS)}
      cellWidth={widthOfText(Math.max(FEWEST_CHARACTERS, longest(rows.flat().map(({ text }) => text))))}
      showsHeat={showsHeat}
      corner="index"
      headerAt={(column) => ({ text: `+${column}` })}
      rowAt={(row) => ({
        label: row * width,
        class: 'numbered',
        cellAt(column) {
          const cell = rows[row - firstRow]?.[column - firstColumn];
          const index = row * width + column;
          const style = classes(/nan|inf/.test(cell?.text ?? '') && 'special', index === goal && 'focused held');
          return cell && { ...cell, title: `[${index}] = ${cell.text}`, class: style };
        },
      })}
      follow={goal === undefined ? undefined : { row: Math.floor(goal / width), column: goal % width }}
      onScroll={onScroll}
      editorAt={({ row, column }) =>
        (text) =>
          notices.attempt(request('assignMemory', { ...shape, index: row * width + column, text }))
        }
      onCopy={copy}
    />
  );
}
