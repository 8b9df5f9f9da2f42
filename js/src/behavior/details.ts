// Nodes as people and tools see them, in the shapes that mistreevous gives.

import { HOOKS } from "./compiled.js";
import type { NodeDefinition, Unchecked } from "./definition.js";
import type { State } from "./state.js";

export interface AttributeDetails {
  type: string;
  args: Unchecked[];
  calls: string;
}

export interface GuardDetails extends AttributeDetails {
  succeedOnAbort: boolean;
}

export interface NodeDescription {
  id: string;
  type: string;
  /** Only an action or a condition has them. */
  args?: Unchecked[];
  while?: GuardDetails;
  until?: GuardDetails;
  entry?: AttributeDetails;
  step?: AttributeDetails;
  exit?: AttributeDetails;
  state: State;
}

export interface NodeDetails extends NodeDescription {
  name: string;
  children?: NodeDetails[];
}

export interface NodeStateChange extends NodeDescription {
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
