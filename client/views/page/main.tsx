/** The one script of all four views. The extension says which of them to be. */
import './style.css';
import { type FunctionComponent, render, type VNode } from 'preact';
import type { Subject, ViewKind } from '../messages';
import { connect } from './bridge';
import { classes, Message } from './controls';
import type { ViewProps } from './hooks';
import { followSubject, manageKeyboard } from './keyboard';
import { LanesView } from './lanes/lanes';
import { MemoryView } from './memory/memory';
import { PressureView } from './pressure/pressure';
import { WavesView } from './waves';

const VIEWS: Record<ViewKind, { readonly View: FunctionComponent<ViewProps>; readonly invitation: string }> = {
  lanes: { View: LanesView, invitation: 'Debug a kernel with F5 to see its registers and your watches in every lane.' },
  waves: { View: WavesView, invitation: 'Debug a kernel with F5 to see its workgroups and waves, and go to any.' },
  memory: { View: MemoryView, invitation: 'Debug a kernel with F5 to see its buffers and LDS as tables and images.' },
  pressure: { View: PressureView, invitation: 'Open AMDGPU assembly or a code object to see its register pressure.' },
};

function Page({ view, saved, subject }: { view: ViewKind; saved: object; subject: Subject }): VNode {
  const { View, invitation } = VIEWS[view];
  return (
    <main class={classes(subject.state === 'busy' && 'busy')} aria-busy={subject.state === 'busy'}>
      <code class="probe" aria-hidden>
        0123456789
      </code>
      {subject.state === 'absent' ? <Message>{invitation}</Message> : <View subject={subject} saved={saved} />}
    </main>
  );
}

let start: { view: ViewKind; preferences: object } | undefined;
manageKeyboard();
connect((message) => {
  followSubject(message.subject);
  if (message.kind === 'start') start = message;
  if (start) render(<Page view={start.view} saved={start.preferences} subject={message.subject} />, document.body);
});
