import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { MemoryImage } from '../../../../core/debugger/views/model';
import { useSize } from '../hooks';
import { clamp } from '../scrolling';

interface PictureProps {
  readonly image: MemoryImage;
  readonly onChoose: (index: number) => void;
}

/** A very flat or very narrow image is stretched to this many pixels. */
const THINNEST = 24;

export function MemoryPicture({ image, onChoose }: PictureProps): VNode {
  const { width, length, step, pixelsPerRow, range } = image;
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const room = useSize(frame);
  const [hovered, setHovered] = useState<number>();
  const height = Math.ceil(length / width);
  const pixelRows = Math.ceil(height / step.y);
  const scale = Math.min(room.width / width, room.height / height);

  useLayoutEffect(() => {
    const bytes = Uint8ClampedArray.from(atob(image.pixels), (character) => character.charCodeAt(0));
    if (bytes.length > 0) canvas.current?.getContext('2d')?.putImageData(new ImageData(bytes, pixelsPerRow), 0, 0);
  }, [image]);

  function indexAt({ offsetX, offsetY }: MouseEvent): number {
    const { clientWidth = 1, clientHeight = 1 } = canvas.current ?? {};
    const column = clamp(Math.floor((offsetX / clientWidth) * width), 0, width - 1);
    return clamp(Math.floor((offsetY / clientHeight) * height) * width + column, 0, length - 1);
  }

  return (
    <div class="picture">
      <div class="frame" ref={frame}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Memory as an image of ${width} by ${height}`}
          width={pixelsPerRow}
          height={pixelRows}
          style={{ width: `${Math.max(THINNEST, width * scale)}px`, height: `${Math.max(THINNEST, height * scale)}px` }}
          onMouseMove={(event) => setHovered(indexAt(event))}
          onMouseLeave={() => setHovered(undefined)}
          onClick={(event) => onChoose(indexAt(event))}
        />
      </div>
      <aside>
        <p>{`${width} × ${height}${step.x * step.y > 1 ? `, sampled every ${step.x} × ${step.y}` : ''}`}</p>
        {range && (
          <>
            <p class="ramp">
              <code>{range[0]}</code> <i /> <code>{range[1]}</code>
            </p>
            <p class="quiet">NaN is magenta, and infinity is red.</p>
          </>
        )}
        <p class="quiet">
          {hovered === undefined
            ? 'A click shows an element in the table.'
            : `[${hovered}]: row ${Math.floor(hovered / width)}, column ${hovered % width}`}
        </p>
      </aside>
    </div>
  );
}
