/** An operand of a matrix instruction, in rows and columns. */
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Matrix, Span } from '../../../../core/debugger/views/model';
import type { Subject } from '../../messages';
import { request } from '../bridge';
import { Button, classes, Message, Notice, Toolbar } from '../controls';
import { useAnswer, useNotices } from '../hooks';
import { copyAsCsv } from '../table/copy';
import { longest, Table, widthOfText } from '../table/table';

const FEWEST_CHARACTERS = 4;
const LABEL_WIDTH = 96;

export function MatrixView({ subject, onClose }: { readonly subject: Subject; readonly onClose: () => void }): VNode {
  const { answer: matrices, problem } = useAnswer('matrices', {}, subject);
  const [chosen, choose] = useState<Matrix['name']>();
  const [showsHeat, setShowsHeat] = useState(true);
  const notices = useNotices();
  const wanted = chosen ?? (matrices?.isPast ? 'D' : 'A');
  const matrix = matrices?.operands.find(({ name }) => name === wanted);
  if (!matrices || !matrix) return <Message>{problem}</Message>;

  const { name, rows, rowsPerBlock } = matrix;
  const labelOf = (row: number): string =>
    rows.length > rowsPerBlock ? `block ${Math.floor(row / rowsPerBlock)}: ${row % rowsPerBlock}` : String(row);
  const copy = ({ first, count }: Span): void => {
    const header = [name, ...(rows[0] ?? []).map((_, column) => String(column))];
    const body = rows.map((cells, row) => [labelOf(row), ...cells.map(({ text }) => text)]);
    copyAsCsv(Promise.resolve([header, ...body.slice(first, first + count)]), count, notices);
  };
  const moment = matrices.isPast ? 'after' : 'before';
  return (
    <>
      <Toolbar>
        {matrices.operands.map((operand) => (
          <Button
            key={operand.name}
            label={operand.name}
            title={operand.description}
            isOn={operand === matrix}
            onPress={() => choose(operand.name)}
          />
        ))}
        <span>{matrix.description}</span>
        <code class="subject quiet">{`· ${moment} ${matrices.instruction}`}</code>
        <Button label="Matrix" title="Go back to the lanes" isOn onPress={onClose} />
        <Button label="Heat map" isOn={showsHeat} onPress={() => setShowsHeat(!showsHeat)} />
        <Button label="Copy CSV" onPress={() => copy({ first: 0, count: rows.length })} />
      </Toolbar>
      <Table
        label={`Matrix ${name}`}
        rowCount={rows.length}
        columnCount={rows[0]?.length ?? 0}
        labelWidth={LABEL_WIDTH}
        cellWidth={widthOfText(Math.max(FEWEST_CHARACTERS, longest(rows.flat().map(({ text }) => text))))}
        showsHeat={showsHeat}
        corner={name}
        headerAt={(column) => ({ text: String(column) })}
        rowAt={(row) => ({
          label: labelOf(row),
          class: classes('numbered', row > 0 && row % rowsPerBlock === 0 && 'starts-section'),
          cellAt(column) {
            const cell = rows[row]?.[column];
            const title = `${name}[${labelOf(row)}][${column}] is in lane ${cell?.lane}, ${cell?.home}`;
            return cell && { ...cell, title, class: classes(cell.lane === matrices.focusedLane && 'focused held') };
          },
        })}
        onActivate={({ row, column }) => {
          const lane = rows[row]?.[column]?.lane;
          if (lane !== undefined) void notices.attempt(request('selectLane', { waveId: matrices.waveId, lane }));
        }}
        onCopy={copy}
      />
      <Notice notice={notices.notice} />
    </>
  );
}
