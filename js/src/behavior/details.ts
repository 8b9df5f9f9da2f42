// Nodes as people and tools see them, in the shapes that mistreevous gives.

import { HOOKS } from "./compiled.js";
import type { NodeDefinition, Unchecked } from "./definition.js";
import type { State } from "./state.js";

/** A node's callback or guard, for a tool to show. */
export interface AttributeDetails {
  /** `"entry"`, `"step"` or `"exit"`; or for a guard, `"while"` or `"until"`. */
  type: string;
  /** As the definition has them, so a `$name` is `{$: "name"}` and not its value. */
  args: Unchecked[];
  /** The name of the function, which is `call` in the JSON form. */
  calls: string;
}

/** A `while` or an `until`. */
export interface GuardDetails extends AttributeDetails {
  /** Whether it was written with `then succeed`. If not, the node that it stops fails. */
  succeedOnAbort: boolean;
}

/** What `NodeDetails` and `NodeStateChange` both tell of a node. */
export interface NodeDescription {
  /** It lasts as long as the tree, and no node of another `BehaviourTree` has it. */
  id: string;
  /** Its keyword in MDSL. It is never `"branch"`, since branches are expanded. */
  type: string;
  /** Only an action or a condition has them. */
  args?: Unchecked[];
  /** The guard that stops it by giving false, if it has one. */
  while?: GuardDetails;
  /** The guard that stops it by giving true, if it has one. */
  until?: GuardDetails;
  /** The callback for its start, if it has one. */
  entry?: AttributeDetails;
  /** The callback for each of its ticks, if it has one. */
  step?: AttributeDetails;
  /** The callback for its end, if it has one. */
  exit?: AttributeDetails;
  /** As it was when this was made. In a change, it is the new state. */
  state: State;
}

/** A node and all below it, as `getTreeNodeDetails` found them. */
export interface NodeDetails extends NodeDescription {
  /** The name of its function, or else its keyword in capitals with its numbers, such as `WAIT 500ms`. */
  name: string;
  /** It is missing for a leaf. A node with one child has a list of one. */
  children?: NodeDetails[];
}

/** What `onNodeStateChange` is given: the node just after the change, without its children. */
export interface NodeStateChange extends NodeDescription {
  /** The one that it has just left, which is never the same as `state`. */
  previousState: State;
}

/** @internal */
export function describe(node: NodeDefinition, id: string, state: State): NodeDescription {
  const description: NodeDescription = { id, type: node.type, state };
  if (takesCall(node)) description.args = node.args ?? [];
  for (const type of HOOKS) {
    const hook = node[type];
    const ending = type === "while" || type === "until" ? { succeedOnAbort: !!hook?.succeedOnAbort } : {};
    description[type] = hook
      ? ({ type, args: hook.args ?? [], calls: hook.call, ...ending } as GuardDetails)
      : undefined;
  }
  return description;
}

/** @internal */
export function nameOf(node: NodeDefinition): string {
  if (takesCall(node)) return node.call as string;
  const keyword = node.type.toUpperCase();
  if (node.type === "lotto" && node.weights) return `${keyword} [${node.weights.join(",")}]`;
  const amount = node.duration ?? node.iterations ?? node.attempts ?? [];
  const ends = [amount].flat().map((end) => `${end}${amount === node.duration ? "ms" : "x"}`);
  return `${keyword} ${ends.join("-")}`.trim();
}

function takesCall({ type }: NodeDefinition): boolean {
  return type === "action" || type === "condition" || type === "choice";
}
