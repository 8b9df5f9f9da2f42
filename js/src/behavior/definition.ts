// A tree's text or JSON, and what is registered for all trees.

import { wrongType } from "../wasm/checks.js";
import { minds } from "../wasm/modules.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a tree decides what its functions are given
export type Unchecked = any;

/** A callback or a guard, in the JSON form. */
export interface AttributeDefinition {
  call: string;
  args?: Unchecked[];
  succeedOnAbort?: boolean;
}

/** A node in the JSON form. Which keys it needs depends on its type. */
export interface NodeDefinition {
  type: string;
  id?: string;
  ref?: string;
  call?: string;
  args?: Unchecked[];
  duration?: number | number[];
  iterations?: number | number[];
  attempts?: number | number[];
  hysteresis?: number;
  weights?: number[];
  child?: NodeDefinition;
  children?: NodeDefinition[];
  while?: AttributeDefinition;
  until?: AttributeDefinition;
  entry?: AttributeDefinition;
  step?: AttributeDefinition;
  exit?: AttributeDefinition;
}

/** A node as it is written out, which its type narrows. */
export type WrittenNode = NodeDefinition &
  (
    | { type: "action" | "condition"; call: string }
    | { type: "branch"; ref: string }
    | { type: "wait" }
    | { type: "root" | "repeat" | "retry" | "flip" | "succeed" | "fail"; child: WrittenNode }
    | { type: "sequence" | "selector" | "parallel" | "race" | "all" | "lotto"; children: WrittenNode[] }
  );

export interface RootNodeDefinition extends NodeDefinition {
  type: "root";
  child: WrittenNode;
}

/** MDSL, or the JSON form as text, as one root or as several. */
export type TreeDefinition = string | NodeDefinition | NodeDefinition[];

/** A function that is given the agent, and then the tree's arguments. */
export type TreeFunction<Agent = Unchecked> = (agent: Agent, ...args: Unchecked[]) => unknown;

export interface DefinitionValidationResult {
  succeeded: boolean;
  errorMessage?: string;
  json?: RootNodeDefinition[];
}

/** The roots of some MDSL, in the JSON form. */
export function convertMDSLToJSON(definition: string): RootNodeDefinition[] {
  return JSON.parse(minds().call("tree.toJson", [definition])) as RootNodeDefinition[];
}

/** Whether a definition is sound. It throws nothing. */
export function validateDefinition(definition: unknown): DefinitionValidationResult {
  const engine = minds();
  try {
    engine.call("tree.validate", [textOf(definition)]);
    return { succeeded: true, json: rootsOf(definition as TreeDefinition) as RootNodeDefinition[] };
  } catch (error) {
    return { succeeded: false, errorMessage: (error as Error).message };
  }
}

/** @internal */
export function rootsOf(definition: TreeDefinition): NodeDefinition[] {
  return typeof definition === "string" ? convertMDSLToJSON(definition) : [definition].flat();
}

const NESTING_KEYS = /^(|child|children|while|until|entry|step|exit|args|weights|duration|iterations|attempts)$/;

/**
 * An argument that is an object stays in JavaScript, so it may be anything.
 * @internal
 */
export function textOf(definition: unknown, keepsObjects = false): string {
  if (typeof definition === "string") return definition;
  if (typeof definition !== "object" || definition === null)
    throw wrongType("definition", "MDSL or its JSON form", definition);
  const plain = (arg: unknown): unknown => (Object(arg) !== arg || isProperty(arg) ? arg : null);
  function replacer(this: unknown, key: string, value: unknown): unknown {
    if (key === "args" && Array.isArray(value)) return value.map(plain);
    // An editor's own fields may lead anywhere, even back up the tree.
    return Object(value) !== value || Array.isArray(this) || NESTING_KEYS.test(key) ? value : undefined;
  }
  return JSON.stringify(definition, keepsObjects ? undefined : replacer, 1);
}

/** @internal */
export function isProperty(arg: unknown): arg is { $: string } {
  return typeof arg === "object" && arg !== null && "$" in arg && Object.keys(arg).length === 1;
}

/** @internal */
export const registry = {
  functions: new Map<string, TreeFunction>(),
  subtrees: new Map<string, { text: string; root: NodeDefinition }>(),
  /** It rises whenever the subtrees change. */
  revision: 0,
};

/** @internal */
export function subtreeTexts(): Record<string, string> {
  return Object.fromEntries(Array.from(registry.subtrees, ([name, { text }]) => [name, text]));
}
