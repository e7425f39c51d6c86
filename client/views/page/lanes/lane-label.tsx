import type { VNode } from 'preact';
import { FORMATS, type Format, type LaneRow } from '../../../../core/debugger/views/model';
import { classes } from '../controls';

interface LaneLabelProps {
  readonly row: LaneRow;
  /** Whether the user has chosen the format. */
  readonly isChosen: boolean;
  readonly onFormat: (expression: string, format: Format | undefined) => void;
  readonly onRemove: (expression: string) => void;
}

export function LaneLabel({ row, isChosen, onFormat, onRemove }: LaneLabelProps): VNode {
  const { expression, name, alias, access, format } = row;
  return (
    <>
      <span class="name" title={alias === undefined ? name : `${name}: ${alias}`}>
        {name} <span class="alias">{alias}</span>
      </span>
      {access && <span class={classes('access', access !== 'in' && 'written')}>{access}</span>}
      {row.section === 'watch' && (
        <button
          type="button"
          class="remove"
          tabIndex={-1}
          aria-label={`Remove ${name}`}
          title="Remove (Delete)"
          onClick={() => onRemove(expression)}
        >
          ×
        </button>
      )}
      {format && (
        <select
          class={classes('format', isChosen && 'chosen')}
          aria-label={`Format of ${name}`}
          value={format}
          onChange={({ currentTarget }) => onFormat(expression, FORMATS[currentTarget.selectedIndex])}
        >
          {FORMATS.map((candidate) => (
            <option key={candidate}>{candidate}</option>
          ))}
          <option>automatic</option>
        </select>
      )}
    </>
  );
}
