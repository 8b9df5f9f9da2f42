// The editor for a tree, with its diagram beside it; or for the scenario's own text.

import { closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  StreamLanguage,
  bracketMatching,
  defaultHighlightStyle,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useMemo, useRef } from "react";
import { type TreeFault, diagramOf, why } from "wayfolk/tools/slim";
import { selectedActor } from "../actions.js";
import { notices } from "../notices.js";
import { plainPath, textOf } from "../project/files.js";
import type { Studio } from "../studio.js";
import { applyDraft, checked, openFile } from "../trees.js";
import { Diagram } from "./diagram.js";
import { Button } from "./fields.js";
import { diagnosticOf, mdsl } from "./mdsl.js";

export function TextDock({ studio }: { studio: Studio }) {
  const file = openFile(studio);
  const [draft, isTree] = [studio.drafts.get(file), !/\.toml$/i.test(file)];
  const text = draft?.text ?? textOf(studio.files.get(file));
  const check = useMemo(() => (isTree ? checked(studio, text) : { nodes: [], faults: [] }), [file, text, studio.doc]);
  const [fault] = check.faults;
  const unknown = [...new Set(check.faults.flatMap(({ unknown }) => unknown ?? []))];
  const runsIt = ({ tree }: { tree: string | null }): boolean => tree !== null && plainPath(tree) === file;
  const actor = draft ? undefined : [selectedActor(studio) ?? [], studio.run.actors].flat().find(runsIt);
  const apply = (): unknown => !fault && applyDraft(studio, file);
  const verdict = draft
    ? "Not applied yet. Ctrl+Enter applies it."
    : actor
      ? why(actor.agent).sentence
      : isTree
        ? "No agent runs this tree. Give it to one under Agents."
        : "This is the text that runs.";
  return (
    <section className="dock" aria-label="Tree editor">
      <Editor key={file} studio={studio} file={file} text={text} faults={check.faults} apply={apply} />
      {isTree && (
        <div className="beside" aria-label="Diagram" role="group">
          <Diagram nodes={actor ? diagramOf(actor.agent) : check.nodes} />
        </div>
      )}
      <div className="line verdict">
        <p role="status" className={fault ? "fault" : "note"}>
          {fault ? `line ${fault.line}, column ${fault.column}: ${fault.message}` : verdict}
        </p>
        {unknown.length > 0 && (
          <Button act={() => studio.edit(...unknown.map((name) => ({ path: ["stand_ins", name], value: "succeed" })))}>
            {unknown.length === 1 ? `Declare ${unknown[0]} as a stand-in` : `Declare ${unknown.length} stand-ins`}
          </Button>
        )}
        <Button look="main" isOff={!draft || fault !== undefined} act={apply}>
          Apply
        </Button>
        <Button isOff={!draft} act={() => revert(studio, file)}>
          Revert
        </Button>
      </div>
    </section>
  );
}

function revert({ drafts }: Studio, file: string): void {
  const draft = drafts.get(file);
  drafts.set(file, null);
  notices.tell(`What you typed in ${file} is dropped.`, { label: "Bring it back", act: () => drafts.set(file, draft) });
}

function Editor({
  studio,
  file,
  text,
  faults,
  apply,
}: {
  studio: Studio;
  file: string;
  text: string;
  faults: TreeFault[];
  apply(): unknown;
}) {
  const [parent, view, latestApply] = [useRef<HTMLDivElement>(null), useRef<EditorView>(null), useRef(apply)];
  latestApply.current = apply;
  useEffect(() => {
    const isToml = /\.toml$/i.test(file);
    const keepDraft = EditorView.updateListener.of(({ docChanged, state }) => {
      const [typed, saved, draft] = [state.doc.toString(), textOf(studio.files.get(file)), studio.drafts.get(file)];
      if (docChanged && typed !== (draft?.text ?? saved))
        studio.drafts.set(file, typed === saved ? null : { text: typed, base: draft?.base ?? saved });
    });
    const extensions = [
      keymap.of([
        { key: "Mod-Enter", run: () => (notices.attempt(latestApply.current), true) },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      [
        lineNumbers(),
        lintGutter(),
        history(),
        bracketMatching(),
        closeBrackets(),
        indentUnit.of("    "),
        syntaxHighlighting(defaultHighlightStyle),
      ],
      EditorView.contentAttributes.of({ "aria-label": isToml ? "TOML" : "MDSL" }),
      isToml ? StreamLanguage.define(toml) : mdsl(studio),
      keepDraft,
    ];
    view.current = new EditorView({ parent: parent.current!, doc: text, extensions });
    return () => view.current!.destroy();
  }, []);
  // The file, or another tab's draft, may change under it.
  useEffect(() => {
    const { state } = view.current!;
    const now = studio.drafts.get(file)?.text ?? textOf(studio.files.get(file));
    if (state.doc.toString() !== now)
      view.current!.dispatch({ changes: { from: 0, to: state.doc.length, insert: now } });
  }, [text]);
  useEffect(() => {
    const { state } = view.current!;
    view.current!.dispatch(
      setDiagnostics(
        state,
        faults.map((fault) => diagnosticOf(state.doc, fault)),
      ),
    );
  }, [faults]);
  return <div ref={parent} className="editor" />;
}
