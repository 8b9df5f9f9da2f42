// The project's trees, and the stand-ins for a game's own leaves.

import { useState } from "react";
import { setDesk } from "../desk.js";
import type { Opener } from "../opener.js";
import { isTable, numberOr } from "../project/document.js";
import type { Studio } from "../studio.js";
import { addTree, deleteTree, openFile, renameTree, treesOf } from "../trees.js";
import { Button, Choice, FilesButton, OptionalNumberField, Section, TextField } from "./fields.js";

export function TreesPanel({ studio, opener }: { studio: Studio; opener: Opener }) {
  const [open, trees, { scenario }] = [openFile(studio), treesOf(studio), studio.project];
  const copies = [...studio.files.keys()].filter((name) => /\.conflict.*\.toml$/.test(name));
  return (
    <>
      <Section title="Files">
        <ul>
          {[...trees, scenario, ...copies].map((file) => (
            <li key={file} className="line">
              <Button look="row" isPressed={file === open} act={() => setDesk({ file })}>
                {file} <small>{studio.drafts.get(file) ? "not applied" : file === scenario && "the scenario"}</small>
              </Button>
              {file !== scenario && (
                <Button look="quiet" label={`Delete ${file}`} act={() => deleteTree(studio, file)}>
                  ✕
                </Button>
              )}
            </li>
          ))}
        </ul>
        <div className="buttons">
          <Button act={() => setDesk({ file: addTree(studio) })}>New tree</Button>
          <FilesButton
            title="MDSL files. You can also drop them on the page"
            take={(files) => opener.importTrees(files)}
          >
            Import…
          </FilesButton>
        </div>
        {trees.includes(open) && (
          <TextField
            key={open}
            label="File name"
            value={open}
            onChange={(name) => renameTree(studio, open, name.trim())}
          />
        )}
      </Section>
      <StandIns studio={studio} />
    </>
  );
}

const RESULTS: [string, string][] = [
  ["succeed", "Succeeds"],
  ["fail", "Fails"],
  ["run", "Runs for ever"],
  ["read", "Reads the blackboard"],
];

function StandIns({ studio }: { studio: Studio }) {
  const [chosen, choose] = useState("");
  const all = studio.doc.stand_ins;
  const name = Object.hasOwn(all, chosen) ? chosen : Object.keys(all).at(-1);
  const partsOf = (name: string) => {
    const table = isTable(all[name]) ? all[name] : { then: all[name] };
    return {
      seconds: numberOr(table.seconds, null),
      result: table.read === undefined ? String(table.then ?? "succeed") : "read",
      read: String(table.read ?? name.toLowerCase()),
    };
  };
  const parts = name === undefined ? undefined : partsOf(name);
  const set = (change: Partial<typeof parts>): void => {
    const { seconds, result, read } = { ...parts!, ...change };
    studio.edit({
      path: ["stand_ins", name!],
      value: result === "read" ? { seconds, read } : seconds ? { seconds, then: result } : result,
    });
  };
  return (
    <Section title="Stand-ins">
      <p className="note">
        They play your game's own leaves, here and in wayfolk run. Write one in a tree, and the editor offers to declare
        it.
      </p>
      <ul className="short">
        {Object.keys(all).map((own) => (
          <li key={own} className="line">
            <Button look="row" isPressed={own === name} act={() => choose(own)}>
              {own} <small>{RESULTS.find(([result]) => result === partsOf(own).result)?.[1]}</small>
            </Button>
            <Button
              look="quiet"
              label={`Remove the stand-in ${own}`}
              act={() => studio.edit({ path: ["stand_ins", own] })}
            >
              ✕
            </Button>
          </li>
        ))}
      </ul>
      {parts && (
        <section key={name}>
          <OptionalNumberField
            label="Runs for, s"
            about="Only an action takes time"
            placeholder="no time"
            min={0}
            value={parts.seconds}
            onChange={(seconds) => set({ seconds })}
          />
          <Choice label="Then it" value={parts.result} options={RESULTS} onChange={(result) => set({ result })} />
          {parts.result === "read" && (
            <TextField
              label="Entry"
              about="It succeeds if this is set, and is neither false nor 0"
              value={parts.read}
              onChange={(read) => set({ read })}
            />
          )}
        </section>
      )}
    </Section>
  );
}
