/** Which has the keyboard: the view, or the rest of VS Code. */
import type { Subject } from '../messages';

/** Set from a request for a new stop until that is shown. The stop has begun once the view has been busy. */
let hold: { hasBegun: boolean } | undefined;

/** The page forgets its focused element when the keyboard leaves it. */
let lastFocused: HTMLElement | undefined;

export function manageKeyboard(): void {
  window.addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLElement) lastFocused = target;
  });
  window.addEventListener('focus', takeStrayKeyboard);
  window.addEventListener('blur', () => {
    // A focus() during the change of focus would be undone by it.
    if (hold) setTimeout(() => window.focus());
  });
  // The user is turning to something else. Keys that the view uses don't get this far.
  window.addEventListener('keydown', release);
  document.documentElement.addEventListener('pointerleave', release);
}

/** A command that shows a view gives the keyboard to its page, which passes it on once it has a table or a plot. */
export function takeStrayKeyboard(): void {
  if (!document.hasFocus() || document.activeElement !== document.body) return;
  const receiver = lastFocused?.isConnected ? lastFocused : document.querySelector<HTMLElement>('.table, .plot');
  receiver?.focus();
}

/**
 * At each stop VS Code gives the keyboard to the editor, where the next keys would change the source.
 * So a view that causes a stop takes it straight back.
 */
export async function keepKeyboard(move: Promise<'stopped' | 'same stop'>): Promise<void> {
  const own = { hasBegun: false };
  hold = own;
  const outcome = await move.catch((error: unknown) => {
    release();
    throw error;
  });
  if (outcome === 'same stop' && hold === own) release();
}

export function followSubject({ state }: Subject): void {
  if (!hold) return;
  if (state === 'busy') hold.hasBegun = true;
  else if (hold.hasBegun || state === 'absent') release();
}

function release(): void {
  hold = undefined;
}
