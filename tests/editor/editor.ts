/** What a user does in the editor. Every action waits for its visible effect, never for a fixed time. */
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, vi } from 'vitest';

/** For one step on a busy machine. */
const PATIENCE_MILLISECONDS = 90_000;

/** For a look at something that VS Code works out only once, when it opens. */
const ATTEMPT_MILLISECONDS = 8_000;

export function eventually<Result>(step: () => Result | Promise<Result>) {
  return vi.waitFor(step, { timeout: PATIENCE_MILLISECONDS });
}

/** The number of the first line that holds `text`. */
export function lineIn(source: string, text: string) {
  return source.split('\n').findIndex((line) => line.includes(text)) + 1;
}

export class Editor {
  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  }

  /** The text editor that has, or last had, the keyboard. */
  get code() {
    return this.page.locator('.editor-group-container.active .editor-instance > .monaco-editor');
  }

  line(text: string) {
    return this.code.locator('.view-line', { hasText: text }).first();
  }

  token(line: string, text: string) {
    return this.line(line).getByText(text, { exact: true }).first();
  }

  status(text: string | RegExp) {
    return this.page.locator('.statusbar-item:visible', { hasText: text }).first();
  }

  variable(text: string | RegExp) {
    return this.page.locator('.debug-variables .monaco-list-row', { hasText: text }).first();
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name }).first();
  }

  notification(text: string | RegExp) {
    return this.page.locator('.notification-list-item', { hasText: text }).first();
  }

  get input() {
    return this.page.locator('.quick-input-box input');
  }

  press(key: string) {
    return this.page.keyboard.press(key);
  }

  private row(label: string) {
    const rows = this.page.locator('.quick-input-list .monaco-list-row');
    return rows.filter({ has: this.page.getByText(label, { exact: true }) }).first();
  }

  /** Takes the row that reads `label` from the open picker. */
  async pick(label: string) {
    await this.input.fill(label);
    await this.row(label).click();
  }

  /** The palette lists the commands and files that were known when it opened, so it opens until it has `label`. */
  private async pickFromPalette(label: string, typed: string) {
    await eventually(async () => {
      if (await this.input.isVisible()) await this.input.press('Escape');
      await this.press('F1');
      await this.input.fill(typed, { timeout: ATTEMPT_MILLISECONDS });
      await this.row(label).waitFor({ timeout: ATTEMPT_MILLISECONDS });
    });
    await this.row(label).click();
  }

  command(title: string) {
    return this.pickFromPalette(title, `>${title}`);
  }

  async open(file: string, tab = file) {
    await this.pickFromPalette(file, file);
    await this.page.locator('.editor-group-container.active .tab.active').getByText(tab, { exact: true }).waitFor();
    // The tab is there before the text.
    await this.code.and(this.page.locator(`.focused[data-uri$="/${tab}"]`)).waitFor();
  }

  async goToLine(line: number) {
    await this.press('Control+g');
    await this.input.fill(`:${line}`);
    await this.page.locator('.quick-input-list', { hasText: `line ${line}` }).waitFor();
    await this.input.press('Enter');
    await this.status(`Ln ${line},`).waitFor();
  }

  /** A hover opens only when the mouse arrives, which may be before there is anything to show. */
  async hover(line: string, text: string, expected: string | RegExp, widget = '.monaco-hover') {
    const hover = this.page.locator(`${widget}:visible`, { hasText: expected }).first();
    await eventually(async () => {
      await this.moveMouseAway();
      await this.token(line, text).hover({ timeout: ATTEMPT_MILLISECONDS });
      await hover.waitFor({ timeout: ATTEMPT_MILLISECONDS });
    });
    return hover;
  }

  moveMouseAway() {
    return this.page.mouse.move(0, 0);
  }

  /** Waits until the debugger's arrow is in the margin beside a line's number. */
  stoppedAt(line: number) {
    const arrow = this.code.locator('.glyph-margin-widgets .codicon-debug-stackframe');
    const number = this.code.locator('.line-numbers').getByText(String(line), { exact: true });
    return eventually(async () => {
      const [arrowBox, numberBox] = [await arrow.boundingBox(), await number.boundingBox()];
      expect(Math.abs(arrowBox.y - numberBox.y)).toBeLessThan(numberBox.height / 2);
    });
  }

  /** The page of the webview that holds `selector`. */
  view(selector: string) {
    return eventually(async () => {
      for (const frame of this.page.frames()) {
        if (frame.parentFrame() && (await frame.locator(selector).count()) > 0) return frame;
      }
      throw new Error(`no view has ${selector}`);
    });
  }

  /** Shows one of our views by its command, and waits until the keyboard has gone from the text to the view. */
  async showView(title: string, selector: string) {
    await this.command('View: Focus Active Editor Group');
    await this.page.locator('.editor-instance > .monaco-editor.focused').waitFor();
    await this.command(`Lanewise: Show ${title}`);
    const view = await this.view(selector);
    await view.waitForFunction(() => document.hasFocus());
    return view;
  }

  /** Waits for the session's end in VS Code itself, where F5 means Continue until then. */
  async stopDebugging() {
    const stopButton = this.button(/^Stop \(/);
    await stopButton.waitFor();
    await this.press('Shift+F5');
    await stopButton.waitFor({ state: 'detached' });
    await this.status(/lane \d/).waitFor({ state: 'detached' });
    await this.page.locator('.codicon-debug-stackframe').first().waitFor({ state: 'detached' });
  }

  /** Drags the panel's upper edge to `top`. */
  async resizePanel(top: number) {
    const { x, y, width } = await this.page.locator('.part.panel').boundingBox();
    await this.page.mouse.move(x + width / 2, y);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2, top);
    await this.page.mouse.up();
  }

  /** Writes NAME.png, in the dark theme, and NAME-light.png to the folder in $LANEWISE_SCREENSHOTS, if that is set. */
  async screenshot(name: string) {
    const folder = process.env.LANEWISE_SCREENSHOTS;
    if (folder === undefined) return;
    await this.moveMouseAway();
    for (const [colorScheme, theme, file] of [
      ['light', 'vs', `${name}-light.png`],
      ['dark', 'vs-dark', `${name}.png`],
    ] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${theme}`).waitFor();
      // Webviews get the theme a moment later.
      const themed = `body.vscode-${colorScheme}`;
      for (const frame of this.page.frames()) {
        if ((await frame.locator('.probe').count()) > 0) await frame.locator(themed).waitFor({ state: 'attached' });
      }
      await this.page.screenshot({ path: join(folder, file) });
    }
  }
}
