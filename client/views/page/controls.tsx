/** The small parts that all views share. */
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Notices } from './hooks';

interface Labelled {
  readonly label: string;
  readonly title?: string;
}

export function Toolbar({ children }: { readonly children: ComponentChildren }): VNode {
  return <header class="toolbar">{children}</header>;
}

export function Message({ children }: { readonly children: ComponentChildren }): VNode {
  return <p class="message">{children}</p>;
}

export function Notice({ notice }: Pick<Notices, 'notice'>): VNode {
  return (
    <div role="status" class={classes('notice', notice?.isError && 'error')} hidden={!notice}>
      {notice?.text}
    </div>
  );
}

/** With `isOn`, it is a toggle. */
export function Button(props: Labelled & { readonly isOn?: boolean; readonly onPress: () => void }): VNode {
  return (
    <button type="button" title={props.title} aria-pressed={props.isOn} onClick={props.onPress}>
      {props.label}
    </button>
  );
}

export function Choice<Value extends string>(
  props: Labelled & {
    readonly value: Value;
    readonly values: readonly Value[];
    readonly nameOf?: (value: Value) => string;
    readonly onChoose: (value: Value) => void;
  },
): VNode {
  const { label, value, values, nameOf = String, onChoose } = props;
  return (
    <select
      aria-label={label}
      title={label}
      value={value}
      onChange={({ currentTarget }) => onChoose(values[currentTarget.selectedIndex] ?? value)}
    >
      {values.map((candidate) => (
        <option key={candidate} value={candidate}>
          {nameOf(candidate)}
        </option>
      ))}
    </select>
  );
}

/** A box whose text counts when Enter is pressed. */
export function Entry(
  props: Labelled & { readonly hint: string; readonly size: number; readonly onEnter: (text: string) => void },
): VNode {
  const [text, setText] = useState('');
  return (
    <input
      type="text"
      aria-label={props.label}
      title={props.title}
      placeholder={props.hint}
      size={props.size}
      spellcheck={false}
      value={text}
      onInput={({ currentTarget }) => setText(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || text.trim() === '') return;
        event.stopPropagation();
        props.onEnter(text.trim());
        setText('');
      }}
    />
  );
}

export function classes(...names: readonly (string | false | undefined)[]): string {
  return names.filter(Boolean).join(' ');
}
