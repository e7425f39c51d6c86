/** Pressure and live ranges along the kernel at the editor's cursor. */
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Span } from '../../../../core/debugger/views/model';
import { countOf } from '../../../../core/support/wording';
import type { PressurePlot } from '../../../../server/protocol';
import { request } from '../bridge';
import { Button, Choice, Message, Toolbar } from '../controls';
import { useAnswer, useSize, useTheme, type ViewProps } from '../hooks';
import { takeStrayKeyboard } from '../keyboard';
import { Axis, clamp } from '../scrolling';
import { drawChart, drawRanges, instructionAtPixel, REGISTER_HEIGHT, type Scene } from './plot-drawing';
import { including, instructionAtLine, zoomed } from './plot-geometry';

interface Asked extends Pick<PressurePlot, 'routines'> {
  readonly line: number;
  readonly revision: number;
}

const ZOOM_STEP = 2;
const WHEEL_ZOOM_STEP = 1.25;
/** Page Up and Page Down move by this share of what is shown. */
const PAGE_SHARE = 0.1;

export function PressureView({ subject }: ViewProps): VNode {
  const line = subject.line ?? 0;
  // The plot is asked for again only when the text changes, or the cursor goes to another routine.
  const asked = useRef<Asked>({ line, revision: subject.revision, routines: [] });
  const routineAt = (at: number): number =>
    Math.max(
      0,
      asked.current.routines.findLastIndex((routine) => routine.line <= at),
    );
  if (asked.current.revision !== subject.revision || routineAt(line) !== routineAt(asked.current.line)) {
    asked.current = { ...asked.current, line, revision: subject.revision };
  }
  const { answer: plot, problem } = useAnswer('pressure', { line: asked.current.line }, subject);
  if (plot === null) return <Message>This file has no instructions yet.</Message>;
  if (!plot) return <Message>{problem ?? 'Analysing…'}</Message>;
  asked.current = { ...asked.current, routines: plot.routines };
  return <Plot key={plot.routines[plot.routine]?.name} plot={plot} line={line} />;
}

function Plot({ plot, line }: { readonly plot: PressurePlot; readonly line: number }): VNode {
  const { lines, live, routines } = plot;
  const total = lines.length;
  const [zoom, setZoom] = useState<Span>();
  const [picked, setPicked] = useState(-1);
  const [scrollTop, setScrollTop] = useState(0);
  const [chartFrame, rangesFrame] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const [chart, ranges] = [useRef<HTMLCanvasElement>(null), useRef<HTMLCanvasElement>(null)];
  const [chartSize, rangesSize] = [useSize(chartFrame), useSize(rangesFrame)];
  const theme = useTheme();

  // A line can give many instructions, so the view keeps its own place for as long as the editor agrees.
  const cursor = useMemo(
    () => (lines[picked] === line ? picked : instructionAtLine(lines, line)),
    [lines, line, picked],
  );
  const shown = zoom && zoom.first + zoom.count <= total ? zoom : { first: 0, count: total };
  const scene: Scene = { plot, shown, cursor, width: rangesSize.width, height: chartSize.height };
  const down = new Axis(plot.registers.length, REGISTER_HEIGHT, rangesSize.height);
  const rows = down.spanFrom(down.firstAt(scrollTop, 0));

  useLayoutEffect(takeStrayKeyboard, []);
  useLayoutEffect(() => setZoom(zoom && including(shown, cursor, total)), [cursor]);
  useLayoutEffect(() => {
    if (chart.current) drawChart(chart.current, scene);
    if (ranges.current) drawRanges(ranges.current, { ...scene, height: rangesSize.height }, rows);
  }, [plot, shown.first, shown.count, cursor, chartSize, rangesSize, rows.first, theme]);

  function goTo(wanted: number): void {
    const index = clamp(wanted, 0, total - 1);
    setPicked(index);
    void request('revealLine', { line: lines[index] ?? 0 });
  }

  function zoomBy(factor: number, pivot = cursor): void {
    const span = zoomed(shown, factor, pivot, total);
    setZoom(span.count === total ? undefined : span);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.ceil(shown.count * PAGE_SHARE);
    const actions: Partial<Record<string, () => void>> = {
      ArrowLeft: () => goTo(cursor - 1),
      ArrowRight: () => goTo(cursor + 1),
      ArrowUp: () => rangesFrame.current?.scrollBy(0, -REGISTER_HEIGHT),
      ArrowDown: () => rangesFrame.current?.scrollBy(0, REGISTER_HEIGHT),
      PageUp: () => goTo(cursor - page),
      PageDown: () => goTo(cursor + page),
      Home: () => goTo(0),
      End: () => goTo(total - 1),
      p: () => goTo(plot.peakIndex),
      '+': () => zoomBy(ZOOM_STEP),
      '-': () => zoomBy(1 / ZOOM_STEP),
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  function onWheel(event: WheelEvent): void {
    const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
    if (Math.abs(sideways) >= Math.abs(event.deltaY)) {
      const distance = Math.round((sideways / scene.width) * shown.count) || Math.sign(sideways);
      setZoom(zoom && { ...shown, first: clamp(shown.first + distance, 0, total - shown.count) });
    } else if (event.ctrlKey || event.target === chart.current) {
      zoomBy(WHEEL_ZOOM_STEP ** -Math.sign(event.deltaY), instructionAtPixel(scene, event.offsetX));
    } else return;
    event.preventDefault();
  }

  const point = (event: MouseEvent): void => {
    if (event.buttons === 1) goTo(instructionAtPixel(scene, event.offsetX));
  };
  const files = (
    [
      ['vgprs', 'VGPR'],
      ['agprs', 'AGPR'],
      ['sgprs', 'SGPR'],
    ] as const
  )
    .filter(([file]) => plot.registers.some((register) => register.file === file))
    .map(([file, noun]) => ({ file, text: countOf(live[file][cursor] ?? 0, noun) }));
  const here = `Line ${(lines[cursor] ?? 0) + 1}`;
  return (
    <>
      <Toolbar>
        <Choice
          label="Kernel or function"
          value={String(plot.routine)}
          values={routines.map((_, index) => String(index))}
          nameOf={(index) => routines[Number(index)]?.name || '(unnamed)'}
          onChoose={(index) => void request('revealLine', { line: routines[Number(index)]?.line ?? 0 })}
        />
        <span class="legend">
          <span>{here}</span>
          {files.map(({ file, text }) => (
            <span key={file}>
              <i class={`tile ${file}`} /> {text}
            </span>
          ))}
        </span>
        <span class="subject long quiet" title={plot.occupancy}>
          {plot.occupancy}
        </span>
        <span class="group">
          <Button
            label="Peak"
            title={`Go to the peak (P). At most ${plot.peak} are live.`}
            onPress={() => goTo(plot.peakIndex)}
          />
          <Button label="−" title="Zoom out (-)" onPress={() => zoomBy(1 / ZOOM_STEP)} />
          <Button label="+" title="Zoom in (+)" onPress={() => zoomBy(ZOOM_STEP)} />
        </span>
      </Toolbar>
      <div
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label="Instruction"
        aria-valuemin={1}
        aria-valuemax={total}
        aria-valuenow={cursor + 1}
        aria-valuetext={`${here}: ${files.map(({ text }) => text).join(', ')}`}
        onKeyDown={onKeyDown}
        onWheel={onWheel}
      >
        <div class="chart" ref={chartFrame}>
          <canvas ref={chart} onMouseDown={point} onMouseMove={point} />
        </div>
        <div
          class="ranges"
          ref={rangesFrame}
          tabIndex={-1}
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        >
          <div style={{ height: `calc(100% + ${down.travel}px)` }}>
            <canvas ref={ranges} onMouseDown={point} onMouseMove={point} />
          </div>
        </div>
      </div>
    </>
  );
}
