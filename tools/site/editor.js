// The editor of an exercise. parts.py bundles this with CodeMirror into one module.
import { defaultKeymap, history, historyKeymap, indentLess, indentMore, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

export function makeEditor(parent, { text, label, describedBy, onChange, onCheck }) {
  const check = () => (onCheck(), true);
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      keymap.of([
        { key: "Mod-Enter", run: check },
        { key: "Shift-Enter", run: check },
        indentWithTab,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": label, "aria-describedby": describedBy }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
  // The page has shortcuts of its own: "/" would open the search instead of dividing.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    get text() {
      return view.state.doc.toString();
    },
    set text(insert) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    indent: () => (indentMore(view), view.focus()),
    outdent: () => (indentLess(view), view.focus()),
  };
}
