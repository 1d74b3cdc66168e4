import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder as showPlaceholder } from "@codemirror/view";
import { useComputedColorScheme } from "@mantine/core";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { styleNonce } from "@/shell/nonce";
import type { CodeEditorProps, Diagnostic } from "./CodeEditor";
import classes from "./Editor.module.css";
import { highlighting, languages } from "./languages";

const settings = new Compartment();
const fromProps = Annotation.define<boolean>();

const lineOf = (text: Text, line: number) => text.line(Math.min(Math.max(line, 1), text.lines));

function locate(state: EditorState, { line, column, message, severity = "error" }: Diagnostic) {
  const { from, to } = lineOf(state.doc, line);
  const start = Math.min(from + (column || 1) - 1, to);
  return { from: start, to: column ? (state.wordAt(start)?.to ?? to) : to, message, severity };
}

const completing = (words: string[]) =>
  autocompletion({
    override: [
      (context) => {
        const typed = context.matchBefore(/[\w.]+/);
        return typed || context.explicit ? { from: typed?.from ?? context.pos, options: words.map((label) => ({ label })) } : null;
      },
    ],
  });

// Chromium, left to type over a selection, carries its colours into a style attribute, which the policy refuses.
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { from, to, empty } = view.state.selection.main;
    if (inputType !== "insertText" || !data || empty || view.state.readOnly) return false;
    const insert = () => view.state.update(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!view.state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, insert))) view.dispatch(insert());
    return true;
  },
});

export default function Editor({
  label,
  language,
  value,
  onChange,
  diagnostics = [],
  completions = [],
  placeholder = "",
  reveal,
  original,
  height,
  invalid,
}: CodeEditorProps) {
  const frame = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const dark = useComputedColorScheme() === "dark";
  const changed = useEffectEvent((text: string) => onChange?.(text));
  const initial = useEffectEvent(() => value);
  const readOnly = !onChange;
  // As text, so that a list which is made anew in each render changes nothing.
  const words = completions.join("\n");
  const marks = JSON.stringify(diagnostics);

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: frame.current ?? undefined,
      doc: initial(),
      extensions: [
        EditorView.cspNonce.of(styleNonce),
        settings.of([]),
        typingOverSelection,
        history(),
        closeBrackets(),
        bracketMatching(),
        indentOnInput(),
        syntaxHighlighting(highlighting),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        EditorView.updateListener.of((update) => {
          if (update.docChanged && !update.transactions.some((transaction) => transaction.annotation(fromProps)))
            changed(update.state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({
      effects: settings.reconfigure([
        languages[language],
        language === "expression" ? EditorView.lineWrapping : [lineNumbers(), lintGutter()],
        language === "go" ? keymap.of([indentWithTab]) : [],
        words ? completing(words.split("\n")) : [],
        original === undefined ? [] : unifiedMergeView({ original, mergeControls: false, collapseUnchanged: {} }),
        showPlaceholder(placeholder),
        EditorState.readOnly.of(readOnly),
        EditorView.darkTheme.of(dark),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      ]),
    });
  }, [language, words, original, placeholder, readOnly, dark, label]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && editor.state.doc.toString() !== value) {
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: value }, annotations: fromProps.of(true) });
    }
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    editor?.dispatch(
      setDiagnostics(
        editor.state,
        (JSON.parse(marks) as Diagnostic[]).map((mark) => locate(editor.state, mark)),
      ),
    );
  }, [marks]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !reveal) return;
    const anchor = lineOf(editor.state.doc, reveal.line).from;
    editor.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    editor.focus();
  }, [reveal]);

  return <div ref={frame} className={classes.frame} style={{ height }} data-invalid={invalid || undefined} />;
}
