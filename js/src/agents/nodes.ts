// The nodes of trees built in code. A node holds no state, so one can serve any number of trees.

import type { NodeDefinition, Unchecked } from "../behavior/definition.js";
import { Code, remembering } from "../behavior/run.js";
import type { PointLike } from "../points.js";
import { amount, callable, described, handleOf, listed, wrongType } from "../wasm/checks.js";
import type { Agent } from "./agent.js";
import type { PatrolOptions, ScheduleBehavior } from "./orders.js";

/** The result of a tick, in a tree built in code. Trees from MDSL use `State` instead. */
export type BehaviorStatus = "success" | "failure" | "running";

/** What an `action` or a `condition` is given at each tick. */
export interface BehaviorContext<Blackboard> {
  /** The tree's own, and not a copy. */
  blackboard: Blackboard;
  /** The time that was passed to `tick`. Each leaf in that tick gets all of it. */
  deltaMs: number;
}

/** @internal */
export interface Leaf {
  /** It gives a `Code`, or what `remembering` does. */
  tick(context: BehaviorContext<never>, memory: number): number;
  halt?(memory: number): void;
}

/** A part of a tree built in code. It holds no state, so it can serve any number of trees. */
export interface BehaviorNode<Blackboard = Unchecked> {
  /** Its keyword in MDSL. */
  readonly type: string;
  /** In the order that they are ticked. A leaf has none. */
  readonly children: readonly BehaviorNode<Blackboard>[];
  /** Never set. It ties the node to its blackboard's type. */
  readonly reads?: (blackboard: Blackboard) => void;
  /** @internal */
  readonly settings?: Partial<NodeDefinition>;
  /** @internal */
  readonly leaf?: Leaf;
}

const CODES = new Map<unknown, Code>([
  [undefined, Code.Succeeded],
  ["success", Code.Succeeded],
  [true, Code.Succeeded],
  ["failure", Code.Failed],
  [false, Code.Failed],
  ["running", Code.Running],
]);

/** @internal */
export function checkedNode<B>(name: string, node: BehaviorNode<B>): BehaviorNode<B> {
  if (!Array.isArray(node?.children)) throw wrongType(name, "a node", node);
  return node;
}

function parent<B>(type: string, children: BehaviorNode<B>[], settings?: Partial<NodeDefinition>): BehaviorNode<B> {
  return { type, children: children.map((child, at) => checkedNode(`children[${at}]`, child)), settings };
}

function leaf<B>(type: "action" | "condition", tick: Leaf["tick"], halt?: Leaf["halt"]): BehaviorNode<B> {
  return { type, children: [], leaf: { tick, halt } };
}

/** Calls a function. Returning nothing is success. */
export function action<B = Unchecked>(
  run: (context: BehaviorContext<B>) => BehaviorStatus | boolean | void,
): BehaviorNode<B> {
  callable("action", run);
  return leaf("action", (context) => {
    const result = run(context);
    const code = CODES.get(result);
    if (code === undefined)
      throw new TypeError(`an action must give "success", "failure", "running" or nothing, not ${described(result)}`);
    return code;
  });
}

/** True is success, and false is failure. */
export function condition<B = Unchecked>(test: (context: BehaviorContext<B>) => boolean): BehaviorNode<B> {
  callable("condition", test);
  return leaf("condition", (context) => (test(context) ? Code.Succeeded : Code.Failed));
}

/** Runs its children in turn until one fails. It resumes at the one that is running. */
export function sequence<B = Unchecked>(...children: BehaviorNode<B>[]): BehaviorNode<B> {
  return parent("resetting_sequence", children);
}

/** Runs its children in turn until one succeeds. It resumes at the one that is running. */
export function selector<B = Unchecked>(...children: BehaviorNode<B>[]): BehaviorNode<B> {
  return parent("resetting_selector", children);
}

/** A sequence that starts from its first child at every tick, and halts a child that loses its turn. */
export function reactiveSequence<B = Unchecked>(...children: BehaviorNode<B>[]): BehaviorNode<B> {
  return parent("reactive_sequence", children);
}

/** A selector that starts from its first child at every tick, so that an earlier child interrupts a later one. */
export function reactiveSelector<B = Unchecked>(...children: BehaviorNode<B>[]): BehaviorNode<B> {
  return parent("reactive_selector", children);
}

/** Ticks every child at every tick. `"all"` fails at the first failure, and `"any"` succeeds at the first success. */
export function parallel<B = Unchecked>(mode: "all" | "any", ...children: BehaviorNode<B>[]): BehaviorNode<B> {
  if (mode !== "all" && mode !== "any") throw wrongType("mode", '"all" or "any"', mode);
  return parent(`parallel_${mode}`, children);
}

/** Swaps its child's success and failure. It is running while the child is. */
export function invert<B = Unchecked>(child: BehaviorNode<B>): BehaviorNode<B> {
  return parent("flip", [child]);
}

/** Turns its child's failure into success. It is running while the child is. */
export function alwaysSucceed<B = Unchecked>(child: BehaviorNode<B>): BehaviorNode<B> {
  return parent("succeed", [child]);
}

/** Running until `ms` have passed, its first tick included. */
export function wait<B = Unchecked>(ms: number): BehaviorNode<B> {
  return parent("delay", [], { duration: ms === Infinity ? Number.MAX_VALUE : amount("ms", ms) });
}

/** Halts a child that is still running after `ms`, and fails. */
export function timeout<B = Unchecked>(ms: number, child: BehaviorNode<B>): BehaviorNode<B> {
  return parent("timeout", [child], { duration: amount("ms", ms) });
}

/** Fails for `ms` after its child has succeeded. */
export function cooldown<B = Unchecked>(ms: number, child: BehaviorNode<B>): BehaviorNode<B> {
  return parent("cooldown", [child], { duration: amount("ms", ms) });
}

/** With a count, a child that fails fails it. With none it is always running. At most one round ends in a tick. */
export function repeat<B = Unchecked>(child: BehaviorNode<B>, times = Infinity): BehaviorNode<B> {
  if (times === Infinity) return parent("loop", [child]);
  if (!Number.isSafeInteger(amount("times", times)))
    throw new RangeError(`\`times\` must be a whole number, not ${times}`);
  return parent("loop", [child], { iterations: times });
}

/** Running while its order stands. It succeeds when the agent goes idle by itself, and fails if another order displaces it. */
export function goToAction<B = Unchecked>(agent: Agent, point: PointLike): BehaviorNode<B> {
  return ordering(agent, { type: "goTo", point }, true);
}

/** Gives the order whenever the agent is not carrying it out, and is always running. */
export function patrolAction<B = Unchecked>(
  agent: Agent,
  waypoints: Iterable<PointLike>,
  options?: PatrolOptions,
): BehaviorNode<B> {
  return ordering(agent, { type: "patrol", waypoints: listed("waypoints", waypoints), options }, false);
}

/** Makes the agent idle unless it is, and succeeds. */
export function idleAction<B = Unchecked>(agent: Agent): BehaviorNode<B> {
  handleOf("agent", agent, "agent");
  return action(() => (agent.behavior === "idle" ? undefined : agent.idle()));
}

/** Whether the agent is at most `radius` from a point. */
export function isNearCondition<B = Unchecked>(agent: Agent, point: PointLike, radius: number): BehaviorNode<B> {
  handleOf("agent", agent, "agent");
  const isNear = (): boolean => agent.call("isNear", [point, radius]);
  isNear();
  return condition(isNear);
}

/** It remembers one more than its order's id. A halt cancels that order, and no other. */
function ordering<B>(agent: Agent, order: ScheduleBehavior, endsByItself: boolean): BehaviorNode<B> {
  handleOf("agent", agent, "agent");
  agent.check(order);
  const tick = (_: unknown, memory: number): number => {
    const progress = memory === 0 ? Code.Ready : agent.call<Code>("progress", [memory - 1]);
    if (progress === Code.Running) return remembering(memory);
    return endsByItself && progress !== Code.Ready ? progress : remembering(agent.give(order) + 1);
  };
  return leaf("action", tick, (memory) => agent.call("cancel", [memory - 1]));
}
