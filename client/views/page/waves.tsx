/** A map of the grid, beside the waves that are under way. */
import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { Span, Waves, WorkgroupState } from '../../../core/debugger/views/model';
import { request } from './bridge';
import { classes, Entry, Message, Notice, Toolbar } from './controls';
import { useAnswer, useNotices, useSize, type ViewProps } from './hooks';
import { keepKeyboard } from './keyboard';
import { withMargin } from './scrolling';
import { longest, Table, type TableRow, widthOfText } from './table/table';

const STATE_NAMES: readonly (readonly [WorkgroupState, string])[] = [
  ['finished', 'finished'],
  ['running', 'under way'],
  ['waiting', 'at a barrier'],
  ['pending', 'not started'],
];

const TILE = 16;
/** A grid of one dimension is wrapped at a multiple of this, so that rows start at round numbers. */
const WRAP_UNIT = 10;
const WAVE_LABEL_WIDTH = 400;

export function WavesView({ subject }: ViewProps): VNode {
  const [rows, setRows] = useState<Span>(withMargin({ first: 0, count: 1 }));
  const { answer: waves, problem } = useAnswer('waves', { rows }, subject);
  const { notice, attempt } = useNotices();
  if (!waves) return <Message>{problem ?? 'Waiting for the kernel to stop…'}</Message>;

  const moveFocus = (to: string): void => void attempt(keepKeyboard(request('moveFocus', { to })));
  return (
    <>
      <Toolbar>
        <span>{`${waves.grid.join('×')} workgroups`}</span>
        <span class="subject long legend">
          {STATE_NAMES.map(([state, name]) => (
            <span key={state}>
              <i class={`tile ${state}`} /> {`${waves.counts[state].toLocaleString('en')} ${name}`}
            </span>
          ))}
        </span>
        <Entry
          label="Go to"
          hint="Go to (x,y,z)/wave lane n"
          title="Or block (x,y,z) thread (x,y,z)"
          size={26}
          onEnter={moveFocus}
        />
      </Toolbar>
      <div class="split">
        <GridMap waves={waves} onChoose={moveFocus} />
        <Table
          label="Waves"
          rowCount={waves.rowCount}
          columnCount={waves.waveSize}
          labelWidth={WAVE_LABEL_WIDTH}
          cellWidth="fit"
          corner="Waves under way, and their EXEC"
          headerAt={(lane) => ({ text: String(lane) })}
          rowAt={(row) => waveRow(waves, row)}
          follow={{ row: waves.focus.row, column: waves.focus.lane }}
          onScroll={(shown) => setRows(withMargin(shown))}
          activatesByLabel
          onActivate={({ row, column: lane }) => {
            const wave = waves.rows[row - waves.firstRow];
            if (wave?.state === 'ended') moveFocus(`${wave.position} lane ${lane}`);
            else if (wave) void attempt(keepKeyboard(request('selectLane', { waveId: wave.waveId, lane })));
          }}
        />
      </div>
      <Notice notice={notice} />
    </>
  );
}

function GridMap({ waves, onChoose }: { readonly waves: Waves; readonly onChoose: (place: string) => void }): VNode {
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const exceptions = useMemo(() => new Map(waves.exceptions), [waves]);
  const [sizeX, sizeY, sizeZ] = waves.grid;
  const total = sizeX * sizeY * sizeZ;
  const placeOf = (index: number): string =>
    `(${index % sizeX},${Math.floor(index / sizeX) % sizeY},${Math.floor(index / (sizeX * sizeY))})`;
  const labelWidth = widthOfText(longest([placeOf(total - 1)]) + 1);
  const fitting = Math.max(1, Math.floor((width - labelWidth - TILE) / TILE / WRAP_UNIT)) * WRAP_UNIT;
  const columns = sizeX === total || sizeX === 1 ? Math.min(total, fitting) : sizeX;
  const { group } = waves.focus;
  return (
    <div class="map" ref={frame}>
      <Table
        label="Workgroups"
        rowCount={Math.ceil(total / columns)}
        columnCount={columns}
        labelWidth={labelWidth}
        cellWidth={TILE}
        rowHeight={TILE}
        rowAt={(row) => ({
          label: placeOf(row * columns),
          class: 'numbered',
          cellAt(column) {
            const index = row * columns + column;
            if (index >= total) return undefined;
            const state = exceptions.get(index) ?? (index < waves.nextGroup ? 'finished' : 'pending');
            const title = `${placeOf(index)}: ${STATE_NAMES.find(([candidate]) => candidate === state)?.[1]}`;
            return { text: '', title, class: classes('tile', state, index === group && 'current') };
          },
        })}
        follow={{ row: Math.floor(group / columns), column: group % columns }}
        onActivate={({ row, column }) => row * columns + column < total && onChoose(placeOf(row * columns + column))}
      />
    </div>
  );
}

function waveRow({ rows, firstRow, focus }: Waves, row: number): TableRow | undefined {
  const wave = rows[row - firstRow];
  if (!wave) return undefined;
  const isEnded = wave.state === 'ended';
  return {
    class: classes('wave', wave.state, row === focus.row && 'current'),
    label: (
      <>
        <span class="position">{wave.position}</span>
        <span class="place">{isEnded ? 'ended' : wave.place}</span>
        <span class="name" title={wave.instruction}>
          {isEnded ? '' : wave.state === 'waiting' ? 'waits at a barrier' : wave.instruction}
        </span>
      </>
    ),
    cellAt(lane) {
      const isOn = !isEnded && wave.exec[lane];
      const title = `${wave.position} lane ${lane}: ${isOn ? 'active' : 'inactive'}`;
      const isFocused = row === focus.row && lane === focus.lane;
      return { text: '', title, class: classes('tile', isOn ? 'running' : 'pending', isFocused && 'current') };
    },
  };
}
