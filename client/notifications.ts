import { window } from 'vscode';
import { messageOf } from '../core/support/errors';

/** Notifications turn `[text](command:…)` into a link, and messages quote the user's files. */
export function asPlainText(message: string): string {
  return message.replaceAll('](', '] (');
}

export function showError(error: unknown): void {
  void window.showErrorMessage(asPlainText(messageOf(error)));
}
