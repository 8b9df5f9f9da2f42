// What CodeMirror needs to know of MDSL: its colours, completions, help and faults.

import { type Completion, type CompletionContext, autocompletion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { type TreeFault, treeHelp } from "wayfolk/tools/slim";
import { isTable } from "../project/document.js";
import type { Studio } from "../studio.js";

const NODES: Record<string, string | undefined> = {
  root: "The whole tree, or with [Name] a part that a branch stands for.",
  action: "[Function, arguments] Does something, which may take time.",
  condition: "[Function, arguments] Succeeds or fails at once.",
  wait: "[milliseconds], [least, most], or nothing to wait for ever.",
  branch: "[Name] Runs the root of that name.",
  sequence: "Runs its children in turn, until one fails.",
  selector: "Runs its children in turn, until one succeeds.",
  parallel: "Runs its children at once. Fails when one fails, and succeeds when all have.",
  race: "Runs its children at once. Succeeds when one succeeds, and fails when all have.",
  all: "Runs its children at once, until all have finished. Succeeds if one has.",
  lotto: "[weights] Runs one child, drawn at random.",
  repeat: "[times] Runs its child again, until it fails.",
  retry: "[attempts] Runs its child again, until it succeeds.",
  flip: "Turns its child's success into failure, and the other way round.",
  succeed: "Succeeds, however its child ends.",
  fail: "Fails, however its child ends.",
  resetting_sequence: "A sequence that clears its children when it ends.",
  resetting_selector: "A selector that clears its children when it ends.",
  reactive_sequence: "A sequence that starts from its first child in every tick.",
  reactive_selector: "A selector that starts from its first child in every tick.",
  parallel_all: "Runs its children at once, and succeeds when all do.",
  parallel_any: "Runs its children at once, and succeeds when one does.",
  loop: "[times] Runs its child again, once in a tick at most.",
  delay: "[milliseconds] Waits so long.",
  timeout: "[milliseconds] Fails if its child runs for longer.",
  cooldown: "[milliseconds] Fails for so long after its child has succeeded.",
  utility: "[hysteresis] Runs the choice with the best score.",
  choice: "[Function, arguments] A child of utility, with what scores it.",
};
const HOOKS: Record<string, string> = {
  while: "(Condition) Stops the node when that is false.",
  until: "(Condition) Stops the node when that is true.",
  entry: "(Function) Is called when the node starts.",
  step: "(Function) Is called in each tick of the node.",
  exit: "(Function) Is called when the node ends.",
};

const language = StreamLanguage.define<{ isInComment: boolean }>({
  startState: () => ({ isInComment: false }),
  token(stream, state) {
    if (state.isInComment || stream.match("/*")) {
      state.isInComment = !stream.match(/^.*?\*\//);
      if (state.isInComment) stream.skipToEnd();
      return "comment";
    }
    if (stream.match(/^"(\\.|[^"])*"?/)) return "string";
    if (stream.match(/^(-?\d[\d.]*|true\b|false\b|null\b)/)) return "number";
    if (stream.match(/^\$\w+/)) return "variableName.special";
    if (stream.match(/^\w+/))
      return Object.hasOwn(NODES, stream.current()) || Object.hasOwn(HOOKS, stream.current()) ? "keyword" : "typeName";
    stream.next();
    return null;
  },
});

function functionsOf({ doc }: Studio): (Completion & { isCondition?: boolean })[] {
  const standard = treeHelp().functions.map(({ name, parameters, about, isCondition }) => ({
    label: name,
    detail: parameters,
    info: about,
    isCondition,
  }));
  const standIns = Object.entries(doc.stand_ins).map(([label, how]) => ({
    label,
    detail: "stand-in",
    info: `Stands in for the game's own: ${JSON.stringify(how)}`,
  }));
  return [...standIns, ...standard].map((option) => ({ ...option, type: "function" }));
}

const keywords = (): Completion[] =>
  [...treeHelp().keywords, ...Object.keys(HOOKS)].map((label) => ({
    label,
    type: "keyword",
    info: NODES[label] ?? HOOKS[label],
  }));

/** What may come next, by the text before the word that is being typed. */
function optionsAfter(before: string, whole: string, studio: Studio): Completion[] {
  const [, opener] = /(\w+)\s*[[(]\s*$/.exec(before) ?? [];
  const named = (names: string[], type: string): Completion[] => [...new Set(names)].map((label) => ({ label, type }));
  if (opener === "branch")
    return named(
      [...Array.from(whole.matchAll(/root\s*\[\s*(\w+)/g), ([, name]) => name), ...Object.keys(studio.doc.subtrees)],
      "class",
    );
  if (opener === "choice") return functionsOf(studio).filter(({ isCondition }) => isCondition === undefined);
  if (["condition", "while", "until"].includes(opener))
    return functionsOf(studio).filter(({ isCondition }) => isCondition !== false);
  if (["action", "entry", "step", "exit"].includes(opener))
    return functionsOf(studio).filter(({ isCondition }) => isCondition !== true);
  if (!/[[(][^\])]*$/.test(before)) return keywords();
  const entries = studio.doc.agent.flatMap(({ blackboard }) => (isTable(blackboard) ? Object.keys(blackboard) : []));
  return named(
    [...entries, "target", "goal"].map((name) => `$${name}`),
    "variable",
  );
}

export function mdsl(studio: Studio): Extension {
  const complete = (context: CompletionContext) => {
    const [word, whole] = [context.matchBefore(/[\w$]*/)!, context.state.doc.toString()];
    const before = whole.slice(0, word.from);
    const isInComment = before.lastIndexOf("/*") > before.lastIndexOf("*/");
    if (isInComment || /^\d/.test(word.text) || (word.text === "" && !context.explicit && !/[[(]$/.test(before)))
      return null;
    return { from: word.from, options: optionsAfter(before, whole, studio), validFor: /^[\w$]*$/ };
  };
  const help = hoverTooltip(({ state }, at) => {
    const word = state.wordAt(at);
    const known =
      word && [...functionsOf(studio), ...keywords()].find(({ label }) => label === state.sliceDoc(word.from, word.to));
    if (!known) return null;
    const textContent = `${[known.label, known.detail].filter(Boolean).join(" ")}\n${known.info}`;
    return {
      pos: word.from,
      end: word.to,
      create: () => ({ dom: Object.assign(document.createElement("div"), { className: "help", textContent }) }),
    };
  });
  return [language, autocompletion({ override: [complete], icons: false }), help];
}

/** A fault marks the word at its place. */
export function diagnosticOf(text: Text, { message, line, column }: Omit<TreeFault, "unknown">): Diagnostic {
  const own = text.line(Math.min(line, text.lines));
  const before = [...own.text].slice(0, column - 1).join("").length;
  const [word] = /^([\w$]+|.?)/u.exec(own.text.slice(before))!;
  return { from: own.from + before, to: own.from + before + word.length, severity: "error", message };
}
