// Runs a tree that was built in code, and steps an agent with it.

import { Compiled } from "../behavior/compiled.js";
import type { NodeDefinition } from "../behavior/definition.js";
import { Code, Run } from "../behavior/run.js";
import { amount, callable, object } from "../wasm/checks.js";
import type { Agent, AgentStatus } from "./agent.js";
import { type BehaviorContext, type BehaviorNode, type BehaviorStatus, type Leaf, checkedNode } from "./nodes.js";

/** One run of a tree that was built in code. Made by `createBehaviorTree`. */
export interface BehaviorTree<Blackboard = unknown> {
  /** What its leaves are given. It may be replaced between ticks, and `reset` leaves it alone. */
  blackboard: Blackboard;
  /** A tree that had finished starts over. */
  tick(deltaMs: number): BehaviorStatus;
  /** Returns it to its start, and cancels the orders of its running leaves. */
  reset(): void;
  /** Frees it now, and not when it is collected. */
  dispose(): void;
}

const STATUSES: BehaviorStatus[] = ["running", "running", "success", "failure"];
const WITH_ONE_CHILD = ["flip", "succeed", "loop", "timeout", "cooldown"];

class CodeRun extends Run {
  context!: BehaviorContext<never>;

  /** Calls are numbered in the order of the tree, as `leaves` are. */
  constructor(
    compiled: Compiled,
    private readonly leaves: Leaf[],
  ) {
    super(compiled, false);
  }

  protected action(call: number, memory: number): number {
    return this.leaves[call].tick(this.context, memory);
  }

  protected halt(call: number, memory: number): void {
    this.leaves[call].halt?.(memory);
  }

  protected condition(call: number): boolean {
    return this.action(call, 0) === Code.Succeeded;
  }

  /** No node built in code has a callback. */
  protected callback(): void {}

  protected elapsed(): number {
    return this.context.deltaMs;
  }
}

/** Starts a run of some nodes, which other trees may share. The blackboard is by default an empty object. */
export function createBehaviorTree<B extends object = Record<string, unknown>>(
  root: BehaviorNode<B>,
  blackboard: B = {} as B,
): BehaviorTree<B> {
  const leaves: Leaf[] = [];
  const define = ({ type, children, settings, leaf }: BehaviorNode<B>): NodeDefinition => {
    if (leaf) leaves.push(leaf);
    if (leaf || type === "delay") return leaf ? { type, call: type } : { type, ...settings };
    return WITH_ONE_CHILD.includes(type)
      ? { type, ...settings, child: define(children[0]) }
      : { type, children: children.map(define) };
  };
  const run = new CodeRun(
    Compiled.of(JSON.stringify({ type: "root", child: define(checkedNode("root", root)) })),
    leaves,
  );
  const tree: BehaviorTree<B> = {
    blackboard,
    tick(deltaMs) {
      // A leaf may tick its own tree.
      const outer = run.context;
      run.context = { blackboard: tree.blackboard as never, deltaMs: amount("deltaMs", deltaMs) };
      try {
        return STATUSES[run.tick()];
      } finally {
        run.context = outer;
      }
    },
    reset: () => run.reset(),
    dispose: () => run.handle.dispose(),
  };
  return tree;
}

/** Anything that can be ticked. */
export type TickedTree = Pick<BehaviorTree, "tick">;

/** Ticks the tree and then moves the agent, once. */
export function tickTreeWithAgent(tree: TickedTree, agent: Agent, deltaMs: number): AgentStatus {
  callable("tree.tick", tree?.tick);
  callable("agent.update", agent?.update);
  tree.tick(deltaMs);
  return agent.update(deltaMs);
}

/** Whether `stepAgent` moves the agent, and what gives it its orders. */
export interface StepAgentOptions {
  /** False leaves the agent to whoever else updates it. The default is true. */
  driven?: boolean;
  /** It is ticked before the agent moves. If `driven` is false it is not, and that warns once. */
  tree?: TickedTree | null;
}

const warnedOf = new WeakSet<TickedTree>();

/** One frame of an agent, with its tree if it has one. It gives nothing if the agent is not driven. */
export function stepAgent(agent: Agent, deltaMs: number, options?: StepAgentOptions): AgentStatus | undefined {
  const { driven = true, tree } = object("options", options ?? {});
  callable("agent.update", agent?.update);
  if (driven) return tree ? tickTreeWithAgent(tree, agent, deltaMs) : agent.update(deltaMs);
  if (tree && !warnedOf.has(tree)) {
    warnedOf.add(tree);
    console.warn("wayfolk: `tree` is not ticked, since `driven` is false");
  }
  return undefined;
}
