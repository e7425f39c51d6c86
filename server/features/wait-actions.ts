/** `waits insert`, `expand` and `trim` as source actions. */
import { type CodeAction, type CodeActionContext, CodeActionTriggerKind } from 'vscode-languageserver';
import { type Rewrite, rewriteWaits } from '../../core/analysis/waits/rewrite';
import { UserError } from '../../core/support/errors';
import { editsOf, type View } from '../documents/view';
import { WaitAction } from '../protocol';

interface Offer {
  readonly rewrite: Rewrite;
  readonly title: string;
  readonly ifIdle: string;
}

const OFFERS: readonly Offer[] = [
  { rewrite: 'insert', title: 'Insert missing waits', ifIdle: 'No wait is missing in this file.' },
  {
    rewrite: 'expand',
    title: 'Expand waits into one step per load',
    ifIdle: 'No wait retires several loads in order.',
  },
  { rewrite: 'trim', title: 'Remove needless waits', ifIdle: 'No wait is needless in this file.' },
];

export const WAIT_ACTION_KINDS = Object.values(WaitAction);

export function waitActions(view: View, { only, triggerKind }: CodeActionContext): CodeAction[] {
  // An editor also asks whenever the cursor moves, and shows no source action then.
  if (only === undefined && triggerKind === CodeActionTriggerKind.Automatic) return [];
  const isAsked = ({ rewrite }: Offer): boolean =>
    only?.some((kind) => `${WaitAction[rewrite]}.`.startsWith(`${kind}.`)) ?? true;
  const actions = OFFERS.filter(isAsked).map((offer) => actionFor(view, offer));
  return actions.filter(({ disabled }) => only !== undefined || disabled === undefined);
}

function actionFor(view: View, { rewrite, title, ifIdle }: Offer): CodeAction {
  const action = { title, kind: WaitAction[rewrite] };
  try {
    const { edits } = rewriteWaits(rewrite, view.model, view.file);
    return edits.length > 0 ? { ...action, edit: editsOf(view, edits) } : { ...action, disabled: { reason: ifIdle } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...action, disabled: { reason: error.message } };
  }
}
