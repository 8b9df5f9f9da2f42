// MDSL, checked as it is typed. A copy of the text lies under the text box, to mark the place of a fault.

import { useId, useMemo } from "react";
import { compileTree } from "wayfolk/slim";
import type { Studio } from "../studio.js";
import { type TreeFile, withTree } from "../work/work.js";
import { Button } from "./fields.js";

interface Fault {
  message: string;
  line: number;
  column: number;
}

function faultIn(text: string): Fault | null {
  try {
    compileTree(text).dispose();
    return null;
  } catch (error) {
    const { message, line = 1, column = 1 } = error as Partial<Fault> & Error;
    // The rest of the message repeats the line.
    return { message: message.split("\n")[0], line, column };
  }
}

function Marked({ line, column }: { line: string; column: number }) {
  const letters = [...line];
  const [, word, after] = /^([\w$]+|.?)(.*)$/su.exec(letters.slice(column - 1).join(""))!;
  return (
    <>
      {letters.slice(0, column - 1).join("")}
      <mark>{word || " "}</mark>
      {after}
    </>
  );
}

export function TreeEditor({ studio, tree }: { studio: Studio; tree: TreeFile }) {
  const [text, verdict] = [tree.draft ?? tree.text, useId()];
  const fault = useMemo(() => faultIn(text), [text]);
  const isChanged = text !== tree.text;
  const type = (draft?: string): void => studio.amend(withTree(studio.work, { ...tree, draft }));
  const apply = (): void => {
    if (!isChanged || fault) return;
    type(undefined);
    studio.commit(withTree(studio.work, { name: tree.name, text }));
  };
  return (
    <section aria-label="Tree editor">
      <div className="editor">
        <div className="sheet">
          <ol aria-hidden>
            {text.split("\n").map((line, at) => (
              <li key={at} className={fault?.line === at + 1 ? "faulty" : undefined}>
                {fault?.line === at + 1 ? <Marked line={line} column={fault.column} /> : line}
              </li>
            ))}
          </ol>
          <textarea
            aria-label="MDSL"
            aria-invalid={fault !== null}
            aria-describedby={verdict}
            spellCheck={false}
            wrap="off"
            value={text}
            onChange={(event) => type(event.target.value)}
            onKeyDown={(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && apply()}
          />
        </div>
      </div>
      <p id={verdict} role="status" className={fault ? "fault" : "note"}>
        {fault?.message ?? (isChanged ? "No errors. Apply it with Ctrl+Enter." : "This is the tree that runs.")}
      </p>
      <div className="buttons">
        <Button look="main" isOff={!isChanged || fault !== null} act={apply}>
          Apply
        </Button>
        <Button isOff={!isChanged} act={() => type(undefined)}>
          Revert
        </Button>
      </div>
    </section>
  );
}
