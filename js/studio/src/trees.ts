// A project's trees: making, renaming and deleting them, and applying what has been typed.

import { type ScenarioEdit, type TreeCheck, checkTree } from "wayfolk/tools/slim";
import { desk, setDesk } from "./desk.js";
import { notices } from "./notices.js";
import { type Path, type Thing, nameOf, pathOf, pointsIn, written } from "./project/document.js";
import { freshFileName, plainPath, textOf, withFile, withText } from "./project/files.js";
import { CONFLICT, mergeText } from "./project/merge.js";
import type { Studio } from "./studio.js";

const NEW_TREE = "root {\n    sequence {\n        action [GoTo, $home]\n        wait [1000]\n    }\n}\n";

/** Where the scenario names each tree's file. */
function usesOf({ doc }: Studio): [file: string, path: Path][] {
  const agents = doc.agent.map(({ tree }, index): [unknown, Path] => [tree, ["agent", index, "tree"]]);
  const subtrees = Object.entries(doc.subtrees).map(([name, file]): [unknown, Path] => [file, ["subtrees", name]]);
  return [...agents, ...subtrees].flatMap(([file, path]) =>
    typeof file === "string" ? [[plainPath(file), path]] : [],
  );
}

export function treesOf(studio: Studio): string[] {
  const files = [...studio.files.keys(), ...studio.drafts.files].filter((name) => /\.mdsl$/i.test(name));
  return [...new Set([...files, ...usesOf(studio).map(([file]) => file)])].sort();
}

/** The file that is open as text: the chosen one, or else the selected agent's tree, or the first, or the scenario. */
export function openFile(studio: Studio): string {
  const [trees, { selected }] = [treesOf(studio), desk];
  const own = usesOf(studio).find(([, [list, index]]) => list === selected?.list && index === selected.index)?.[0];
  return (
    [desk.file, own, trees[0]].find((file) => file && (trees.includes(file) || studio.files.has(file))) ??
    studio.sync.scenario
  );
}

/** It gives the file's name. An `agent` is given the tree, and its start as the `home` that the tree goes to. */
export function addTree(studio: Studio, agent?: Thing): string {
  const file = freshFileName("tree.mdsl", studio.files);
  const points = agent ? pointsIn(studio.doc.agent[agent.index]) : [];
  const edits: ScenarioEdit[] = agent ? [{ path: [...pathOf(agent), "tree"], value: file }] : [];
  if (agent && !points.some(({ path }) => String(path) === "blackboard,home"))
    edits.push({
      path: [...pathOf(agent), "blackboard", "home"],
      value: written(points.find(({ path }) => path[0] === "at")!.point),
    });
  studio.commit(studio.edited(edits, withText(studio.files, file, NEW_TREE)));
  return file;
}

export function renameTree(studio: Studio, file: string, typed: string): void {
  const name = /\.(mdsl|json)$/i.test(typed) ? typed : typed + file.slice(file.lastIndexOf("."));
  if (!/^[^.\\/:*?"<>|][^\\:*?"<>|]*$/.test(name) || name !== plainPath(name))
    throw new Error("Give a file's name, with none of \\ : * ? \" < > |.");
  if (freshFileName(name, studio.files) !== name) throw new Error(`There is a file named ${name} already.`);
  const edits = usesOf(studio).flatMap(([own, path]) => (own === file ? [{ path, value: name }] : []));
  studio.commit(studio.edited(edits, withFile(withFile(studio.files, file, undefined), name, studio.files.get(file))));
  studio.drafts.set(name, studio.drafts.get(file));
  studio.drafts.set(file, null);
  setDesk({ file: name });
}

export function deleteTree(studio: Studio, file: string): void {
  if (studio.drafts.get(file)) throw new Error(`${file} has text that is not applied. Apply or revert that first.`);
  const uses = usesOf(studio).flatMap(([own, path]) => (own === file ? [path] : []));
  const users = uses.map(([list, index]) =>
    list === "agent" ? nameOf(studio.doc, { list, index: Number(index) }) : `the subtree ${index}`,
  );
  studio.commit(
    studio.edited(
      uses.map((path) => ({ path })),
      withFile(studio.files, file, undefined),
    ),
  );
  notices.tell(`Deleted ${file}${users.length > 0 ? `, and took it from ${users.join(", ")}` : ""}.`, {
    label: "Undo that",
    act: () => studio.travel("undo"),
  });
}

/** If the scenario itself cannot be read, a tree is checked without it. */
export function checked({ project: { scenario, files } }: Studio, text: string): TreeCheck {
  try {
    return checkTree(scenario, files, text);
  } catch {
    return checkTree(scenario, new Map([[scenario, ""]]), text);
  }
}

/** What has become of the file since the typing began is kept too. If the two clash, it applies only if `replaces`. */
export async function applyDraft(studio: Studio, file: string, replaces = false): Promise<void> {
  const draft = studio.drafts.get(file);
  if (!draft) return;
  const merged = replaces ? draft.text : mergeText(draft.base, draft.text, textOf(studio.files.get(file)));
  if (merged === CONFLICT)
    return notices.fail(`The same lines of ${file} have changed since you began to type.`, {
      label: "Replace them",
      act: () => applyDraft(studio, file, true),
    });
  const isApplied = await studio.rebuild((files) => withText(files, file, merged));
  if (isApplied && studio.drafts.get(file)?.text === draft.text) studio.drafts.set(file, null);
}
