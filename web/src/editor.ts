// CodeMirror, set up for a rule file.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Failure } from "./protocol.ts";

/** A pause in typing that is long enough to act on. */
const PAUSE_MILLISECONDS = 350;

export class Editor {
  readonly #view: EditorView;
  /** The text that the rest of the page knows of. Typing runs ahead of it. */
  #settled = "";
  #timer: number | undefined;

  constructor(
    parent: HTMLElement,
    typed: (before: string, after: string) => void,
    readonly edited: (text: string) => void,
  ) {
    this.#view = new EditorView({
      parent,
      extensions: [
        lineNumbers(),
        lintGutter(),
        history(),
        pythonLanguage,
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        syntaxHighlighting(classHighlighter),
        keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
        EditorView.contentAttributes.of({ "aria-label": "Rules" }),
        EditorView.domEventHandlers({ blur: () => this.#settle() }),
        EditorView.updateListener.of(({ docChanged, startState, state, transactions }) => {
          if (!docChanged) return;
          clearTimeout(this.#timer);
          if (transactions.some((change) => change.annotation(Transaction.remote))) return;
          typed(startState.doc.toString(), state.doc.toString());
          this.#timer = window.setTimeout(() => this.#settle(), PAUSE_MILLISECONDS);
        }),
      ],
    });
  }

  setText(text: string): void {
    if (text === this.#settled) return;
    const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
    this.#view.dispatch({ changes, annotations: Transaction.remote.of(true) });
    this.#settled = this.#view.state.doc.toString();
  }

  markFault(failure: Failure | undefined): void {
    const { state } = this.#view;
    const marks: Diagnostic[] = [];
    if (failure?.line && failure.line <= state.doc.lines) {
      const { from, to, text } = state.doc.line(failure.line);
      const message = failure.message.split("\n")[0] ?? "";
      marks.push({ from: from + text.search(/\S|$/), to, severity: "error", message });
    }
    this.#view.dispatch(setDiagnostics(state, marks));
  }

  #settle(): void {
    const text = this.#view.state.doc.toString();
    if (text === this.#settled) return;
    this.#settled = text;
    this.edited(text);
  }
}
