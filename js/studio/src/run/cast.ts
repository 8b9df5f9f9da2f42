// Puts groups into a world, as `wayfolk run` would from the exported scenario.

import { type NodeTransition, type Vec3, type World, type WorldAgent, type WorldTree, compileTree } from "wayfolk/slim";
import type { Ground } from "../maps/ground.js";
import { distance } from "../maps/queries.js";
import { type Group, type MemberId, type Order, type Work, memberName } from "../work/work.js";

const TRANSITIONS_KEPT = 200;

export interface Member extends MemberId {
  name: string;
  agent: WorldAgent;
  start: Vec3;
  /** The tick at which it was given its tree. */
  treeSince: number;
}

export class Cast {
  readonly members: Member[] = [];
  /** What could not be placed or compiled. */
  readonly problems = new Set<string>();
  /** Who starts far from where they were put. */
  readonly moves = new Set<string>();
  /** By their text. */
  private readonly trees = new Map<string, WorldTree>();
  private readonly treeTexts = new Map<number, string | undefined>();

  constructor(
    private readonly world: World,
    private readonly ground: Ground,
  ) {}

  of(group: number): Member[] {
    return this.members.filter((member) => member.group === group);
  }

  find({ group, index }: MemberId): Member | undefined {
    return this.members.find((member) => member.group === group && member.index === index);
  }

  add(groups: readonly Group[]): void {
    for (const group of groups) this.attempt(group, () => group.starts.forEach((_, index) => this.spawn(group, index)));
    for (const { id, targets } of groups.filter((group) => group.targets.length > 0)) {
      const agents = targets.flatMap((target) => this.of(target)).map(({ agent }) => agent);
      for (const { agent } of this.of(id)) agent.set("target", agents.length > 1 ? agents : (agents[0] ?? null));
    }
  }

  /** Starts each tree that is new or has changed, and tells whether there was one. */
  setTrees({ groups, trees }: Work, tick: number): boolean {
    const textOf = (group: Group): string | undefined => trees.find(({ name }) => name === group.tree)?.text;
    const changed = groups.filter((group) => textOf(group) !== this.treeTexts.get(group.id));
    for (const group of changed) {
      const text = textOf(group);
      this.treeTexts.set(group.id, text);
      this.attempt(group, () => {
        if (text !== undefined && !this.trees.has(text)) this.trees.set(text, compileTree(text));
        for (const member of this.of(group.id)) {
          member.agent.setTree(text === undefined ? null : this.trees.get(text)!, { traceCapacity: TRANSITIONS_KEPT });
          member.treeSince = tick;
        }
      });
    }
    return changed.length > 0;
  }

  order(group: number, order: Order): void {
    const whom = "whom" in order ? this.find(order.whom)?.agent : undefined;
    for (const { agent } of this.of(group)) {
      if (order.type === "goTo") agent.goTo(order.point);
      else if (order.type === "patrol") agent.patrol(order.points);
      else if (order.type === "wander") agent.wander({ center: order.point, radius: order.radius });
      else if (whom && order.type !== "idle") agent[order.type](whom);
      else agent.idle();
    }
  }

  /** A new bake or an obstacle may have taken the ground from under a start. */
  private spawn(group: Group, index: number): void {
    const { speed, blackboard, seeks, sightRange, fieldOfView } = group;
    const [radius, wanted] = [group.radius ?? undefined, group.starts[index]];
    const nearest = this.ground.queries.nearest(wanted, radius) ?? wanted;
    const start = distance(nearest, wanted) < this.ground.queries.body.height / 20 ? wanted : nearest;
    if (distance(start, wanted) > this.ground.queries.body.height)
      this.moves.add(`${group.name}: there is no ground at its start, so it stands at the nearest place`);
    const agent = this.world.spawn({
      position: start,
      speed,
      radius,
      blackboard,
      avoid: this.ground.built.kind === "surface" ? "none" : "crowd",
      sightRange: sightRange ?? undefined,
      fieldOfView: fieldOfView === null ? undefined : fieldOfView * (Math.PI / 180),
      discover: seeks.length > 0 ? { take: seeks } : undefined,
    });
    this.members.push({ group: group.id, index, name: memberName(group, index), agent, start, treeSince: 0 });
  }

  private attempt({ name }: Group, act: () => void): void {
    try {
      act();
    } catch (error) {
      this.problems.add(`${name}: ${(error as Error).message}`);
    }
  }
}

/** Newest first. A tree's history outlives a rewind, so it also holds what has yet to happen, and repeats. */
export function transitionsOf({ agent, treeSince }: Member, tick: number): (NodeTransition & { tick: number })[] {
  const unique = new Map(
    agent
      .getRecentTransitions()
      .map((change) => [`${change.step} ${change.id} ${change.previousState} ${change.state}`, change]),
  );
  return [...unique.values()]
    .filter(({ step }) => treeSince + step <= tick)
    .sort((a, b) => b.step - a.step || b.sequence - a.sequence)
    .map((change) => ({ ...change, tick: treeSince + change.step }));
}
