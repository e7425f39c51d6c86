/** The active document's target in the status bar, and the picker that changes it. */
import {
  commands,
  type Disposable,
  type QuickPickItem,
  StatusBarAlignment,
  type StatusBarItem,
  type Uri,
  window,
} from 'vscode';
import type { DocumentStatus, TargetOrigin } from '../server/protocol';
import type { LanguageServer } from './language-server';
import { Command } from './names';

interface TargetItem extends QuickPickItem {
  readonly target: string | null;
}

const ORIGINS: Record<TargetOrigin, string> = {
  file: 'stated in the file',
  choice: 'chosen for this file',
  runLine: 'taken from a RUN line',
  setting: 'taken from the lanewise.target setting',
  inferred: 'inferred from the instructions',
};

/** Just right of the editor's language, whose priority is 100.1. */
const PRIORITY = 100;

export function registerTargetStatus(server: LanguageServer): Disposable[] {
  const item = window.createStatusBarItem('target', StatusBarAlignment.Right, PRIORITY);
  item.name = 'Lanewise Target';
  item.command = Command.chooseTarget;

  function update(): void {
    const uri = window.activeTextEditor?.document.uri;
    show(item, uri && server.statusOf(uri));
  }

  return [
    item,
    server.onDidChangeStatus(update),
    window.onDidChangeActiveTextEditor(update),
    commands.registerCommand(Command.chooseTarget, async () => {
      if (window.activeTextEditor !== undefined) await pickTarget(server, window.activeTextEditor.document.uri);
    }),
  ];
}

function show(item: StatusBarItem, status: DocumentStatus | undefined): void {
  if (!status?.isAmdgpu) {
    item.hide();
    return;
  }
  const { target, waveSize, origin } = status;
  item.text = `$(chip) ${target}${origin === 'inferred' ? '?' : ''} wave${waveSize}`;
  item.tooltip = `The target is ${ORIGINS[origin]}.${origin === 'file' ? '' : ' Click to choose another.'}`;
  item.show();
}

async function pickTarget(server: LanguageServer, uri: Uri): Promise<void> {
  const status = server.statusOf(uri);
  const current = status?.isAmdgpu ? status : undefined;
  if (current?.origin === 'file') {
    void window.showInformationMessage(
      `This file states its own target, ${current.target}. To change it, edit its .amdgcn_target or asic() line.`,
    );
    return;
  }
  const targets = (await server.listTargets()).map((target) => ({
    target,
    label: target,
    description: target === current?.target ? ORIGINS[current.origin] : undefined,
  }));
  const automatic = { target: null, label: 'Automatic', description: 'a RUN line, the setting or the instructions' };
  const picked = await window.showQuickPick<TargetItem>([automatic, ...targets], { title: 'Target of This File' });
  if (picked !== undefined) await server.chooseTarget(uri, picked.target);
}
