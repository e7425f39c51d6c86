/** What all handlers of messages have in common: checks, waiting for the document, cancellation and failure. */
import type { GenericSchema } from 'valibot';
import { type CancellationToken, LSPErrorCodes, ResponseError } from 'vscode-languageserver';
import { UserError } from '../core/support/errors';
import type { ClientLink } from './client-link';
import type { OpenDocument } from './documents/open-document';
import type { View } from './documents/view';
import type { Workspace } from './documents/workspace';
import { requireShape } from './params';
import type { DocumentParams } from './protocol';

/** A request about a document: the protocol's own name it in `textDocument`, and ours in `uri`. */
type AboutDocument = { readonly textDocument: DocumentParams } | DocumentParams;
type Handler<Params, Result> = (params: Params, token: CancellationToken) => Promise<Result | null>;
type Answer<Subject, Params, Result> = (subject: Subject, params: Params) => Result | undefined;

export class Handlers {
  constructor(
    private readonly client: ClientLink,
    private readonly workspace: Workspace,
  ) {}

  /** Outside a session it is dropped. Nothing of a malformed one is applied, and the library logs the error. */
  notification<Params>(shape: GenericSchema, handle: (params: Params) => void): (params: Params) => void {
    return (params) => {
      if (!this.client.isRunning) return;
      requireShape(shape, params);
      handle(params);
    };
  }

  request<Params, Result>(
    shape: GenericSchema,
    answer: (params: Params, token: CancellationToken) => Result | undefined | Promise<Result | undefined>,
  ): Handler<Params, Result> {
    return async (params, token) => {
      this.client.requireRunning();
      requireShape(shape, params);
      try {
        return (await answer(params, token)) ?? null;
      } catch (error) {
        if (error instanceof ResponseError) throw error;
        const message = error instanceof UserError ? error.message : this.client.logFailure(error);
        throw new ResponseError(LSPErrorCodes.RequestFailed, message);
      }
    };
  }

  /** Answers once all changes so far are assembled. */
  withDocument<Params extends AboutDocument, Result>(
    shape: GenericSchema,
    answer: Answer<OpenDocument, Params, Result>,
  ): Handler<Params, Result> {
    return this.after(() => this.workspace.settle(), shape, answer);
  }

  withView<Params extends AboutDocument, Result>(
    shape: GenericSchema,
    answer: Answer<View, Params, Result>,
  ): Handler<Params, Result> {
    return this.withDocument(shape, this.inView(answer));
  }

  /** Also waits for the analysis thread. Measuring a long kernel's pressure here would hold up the next hover. */
  withAnalysis<Params extends AboutDocument, Result>(
    shape: GenericSchema,
    answer: Answer<View, Params, Result>,
  ): Handler<Params, Result> {
    return this.after((document) => this.workspace.settleAnalysis(document), shape, this.inView(answer));
  }

  /** Help with typing can't wait: it reads the current text, and takes its names from the last build. */
  whileTyping<Params extends AboutDocument, Result>(
    shape: GenericSchema,
    answer: Answer<View, Params, Result>,
  ): Handler<Params, Result> {
    const { workspace } = this;
    return this.request(shape, async (params: Params) => {
      const document = workspace.document(uriIn(params));
      if (document === undefined) return undefined;
      const text = document.text.getText();
      if (workspace.viewOf(document) === undefined) await workspace.settle();
      const view = workspace.viewOf(document);
      return view && answer({ ...view, file: view.file.withText(text) }, params);
    });
  }

  /** The answer is refused if the question is out of date by the time that `settle` ends. */
  private after<Params extends AboutDocument, Result>(
    settle: (document: OpenDocument) => Promise<void>,
    shape: GenericSchema,
    answer: Answer<OpenDocument, Params, Result>,
  ): Handler<Params, Result> {
    return this.request(shape, async (params: Params, token) => {
      const document = this.workspace.document(uriIn(params));
      if (document === undefined) return undefined;
      const askedAt = document.text.version;
      await Promise.race([settle(document), new Promise((resolve) => token.onCancellationRequested(resolve))]);
      if (token.isCancellationRequested) throw new ResponseError(LSPErrorCodes.RequestCancelled, 'cancelled');
      if (document.text.version !== askedAt) throw new ResponseError(LSPErrorCodes.ContentModified, 'content modified');
      return answer(document, params);
    });
  }

  private inView<Params, Result>(answer: Answer<View, Params, Result>): Answer<OpenDocument, Params, Result> {
    return (document, params) => {
      const view = this.workspace.viewOf(document);
      return view && answer(view, params);
    };
  }
}

function uriIn(params: AboutDocument): string {
  return 'textDocument' in params ? params.textDocument.uri : params.uri;
}
