/** The focused workgroup, wave and lane in the status bar, and the commands that move them. */
import { commands, type DebugSession, type Disposable, debug, StatusBarAlignment, window } from 'vscode';
import { messageOf } from '../../core/support/errors';
import { CustomEvent, CustomRequest, type Focus, type MoveFocusArguments } from '../../debug-adapter/protocol';
import { Command, EXTENSION } from '../names';
import { asPlainText, showError } from '../notifications';
import { onAdapterEvent } from './sessions';

const NEIGHBOURS = [
  [Command.nextLane, { by: 1, unit: 'lane' }],
  [Command.previousLane, { by: -1, unit: 'lane' }],
  [Command.nextWave, { by: 1, unit: 'wave' }],
  [Command.previousWave, { by: -1, unit: 'wave' }],
  [Command.nextWorkgroup, { by: 1, unit: 'workgroup' }],
  [Command.previousWorkgroup, { by: -1, unit: 'workgroup' }],
] as const;

/** Just right of the launch's name, whose priority is 30. */
const PRIORITY = 29;

export function registerFocus(): Disposable[] {
  const focuses = new WeakMap<DebugSession, Focus>();
  const item = window.createStatusBarItem('focus', StatusBarAlignment.Left, PRIORITY);
  item.name = 'Lanewise Focus';
  item.command = Command.focus;

  function withFocus(action: (session: DebugSession, focus: Focus) => void): void {
    const session = debug.activeDebugSession;
    const focus = session && focuses.get(session);
    if (session === undefined || focus === undefined) item.hide();
    else action(session, focus);
  }

  function update(): void {
    withFocus((_session, focus) => {
      item.text = `$(target) ${focus.label}${focus.laneIsActive ? '' : ' (inactive)'}`;
      item.tooltip = describe(focus);
      item.show();
    });
  }

  function remember(focus: Focus, session: DebugSession): void {
    focuses.set(session, focus);
    update();
  }

  return [
    item,
    debug.onDidChangeActiveDebugSession(update),
    onAdapterEvent(CustomEvent.focus, remember),
    // A click on another wave in the Call Stack view sends nothing to the adapter.
    debug.onDidChangeActiveStackItem((selected) => {
      if (selected?.session.type !== EXTENSION) return;
      const { session, threadId } = selected;
      session.customRequest(CustomRequest.describeFocus, { threadId }).then(
        (focus: Focus) => remember(focus, session),
        // The wave is running or gone by now, and the next stop will bring its own focus.
        () => undefined,
      );
    }),
    commands.registerCommand(Command.focus, () => withFocus(askForFocus)),
    ...NEIGHBOURS.map(([command, neighbour]) =>
      commands.registerCommand(command, () =>
        withFocus((session, { threadId }) => void move(session, { ...neighbour, threadId }).catch(showError)),
      ),
    ),
  ];
}

async function move(session: DebugSession, destination: MoveFocusArguments): Promise<void> {
  await session.customRequest(CustomRequest.moveFocus, destination);
}

function describe({ workgroup, wave, lane, workItem, laneIsActive }: Focus): string {
  return [
    `Workgroup (${workgroup.join(',')}), wave ${wave}, lane ${lane}`,
    `Work-item (${workItem.join(',')}), ${laneIsActive ? 'on' : 'off'} in EXEC`,
    'Click to move the focus.',
  ].join('\n');
}

/** The box stays open, with the adapter's reason, until it holds a place in the grid. */
function askForFocus(session: DebugSession, { label, grid, block }: Focus): void {
  const box = window.createInputBox();
  box.title = `Focus in a Grid of ${grid.join('×')} Workgroups, Each of ${block.join('×')} Work-Items`;
  box.prompt = 'Write (x,y,z)/wave lane n, or block (x,y,z) thread (x,y,z), or lane n';
  box.value = label;
  box.onDidChangeValue(() => {
    box.validationMessage = undefined;
  });
  box.onDidAccept(async () => {
    box.busy = true;
    try {
      await move(session, { to: box.value });
      box.hide();
    } catch (error) {
      box.validationMessage = asPlainText(messageOf(error));
      box.busy = false;
    }
  });
  box.onDidHide(() => box.dispose());
  box.show();
}
