import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface CellEditorProps {
  readonly text: string;
  /** The editor stays open if the text is refused. */
  readonly store: (text: string) => Promise<boolean>;
  readonly onClose: () => void;
}

export function CellEditor({ text, store, onClose }: CellEditorProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    input.current?.focus();
    input.current?.select();
  }, []);

  async function onKeyDown({ key }: KeyboardEvent): Promise<void> {
    const typed = input.current?.value ?? text;
    // The text may be rounded, or stand for many NaNs, so storing it again could change the bits.
    if (key === 'Escape' || (key === 'Enter' && (typed === text || (await store(typed))))) onClose();
  }

  return (
    <input
      ref={input}
      type="text"
      aria-label="New value"
      spellcheck={false}
      defaultValue={text}
      onKeyDown={(event) => void onKeyDown(event)}
      // Going to another window keeps what was typed.
      onBlur={({ relatedTarget }) => relatedTarget && onClose()}
    />
  );
}
