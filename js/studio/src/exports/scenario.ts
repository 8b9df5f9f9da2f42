// The work as the files that `wayfolk run` takes, in one archive.

import { strToU8, zipSync } from "fflate";
import { stringify } from "smol-toml";
import { type NavMesh, levelToOBJ } from "wayfolk/slim";
import type { Ground } from "../maps/ground.js";
import type { Cast } from "../run/cast.js";
import { Run } from "../run/run.js";
import { groupColor } from "../scene/colors.js";
import { toToml } from "../work/values.js";
import { type Group, type Order, type OrderCue, TICK_RATE, type Work } from "../work/work.js";

type Table = Record<string, unknown>;

const HEADING = "# Made in the Wayfolk studio. Run it with: wayfolk run scenario.toml --html replay.html\n\n";

/** It takes the doors out of `ground`. */
export function scenarioArchive(ground: Ground, work: Work): Uint8Array<ArrayBuffer> {
  const { cast, world } = new Run(ground, work);
  world.dispose();
  if (cast.problems.size > 0) throw new Error([...cast.problems].join("\n"));
  const { level } = ground.built;
  const doors = ground.navmesh ? takeDoors(ground.navmesh) : [];
  const changes = work.cues.flatMap((cue): Table[] => {
    const time = cue.tick / TICK_RATE;
    if ("order" in cue) return cue.tick > 0 ? [{ time, phase: phaseOf(cue) }] : [];
    const name = doorName(cue.door);
    return doors.some((door) => door.name === name) ? [{ time, [cue.isOpen ? "open" : "close"]: name }] : [];
  });
  const tables = {
    door: doors,
    agent: work.groups.flatMap((group) => agentTables(group, work, cast)),
    change: changes,
  };
  const scenario = {
    seconds: work.seconds,
    tick_rate: TICK_RATE,
    map: { file: "map.way", scenery: level ? "level.obj" : undefined },
    ...Object.fromEntries(Object.entries(tables).filter(([, list]) => list.length > 0)),
  };
  return zipSync({
    "scenario.toml": strToU8(HEADING + stringify(toToml(scenario))),
    "map.way": ground.map.toBytes(),
    ...(level && { "level.obj": strToU8(levelToOBJ(level)) }),
    ...Object.fromEntries(work.trees.map(({ name, text }) => [`${name}.mdsl`, strToU8(text)])),
  });
}

const doorName = (id: number): string => `door ${id}`;

/** An order at a later time is a phase of the agent's schedule. */
const phaseOf = ({ group, tick }: OrderCue): string => `group-${group}-tick-${tick}`;

/** A scenario opens and closes only its own doors. */
function takeDoors(navmesh: NavMesh): Table[] {
  return [...navmesh.volumes].flatMap(([id, volume]) => {
    if (volume.role !== "door") return [];
    navmesh.removeVolume(id);
    const { shape, isOpen } = volume;
    const plan = "outline" in shape ? { corners: shape.outline } : { at: shape.base, radius: shape.radius };
    return [{ name: doorName(id), ...plan, height: shape.height, open: isOpen }];
  });
}

function agentTables(group: Group, work: Work, cast: Cast): Table[] {
  const cues = work.cues.filter((cue): cue is OrderCue => "order" in cue && cue.group === group.id);
  const [first, later] = [cues.find(({ tick }) => tick === 0), cues.filter(({ tick }) => tick > 0)];
  const targets = group.targets.flatMap((target) => cast.of(target)).map(({ name }) => name);
  const common = {
    color: groupColor(group.id),
    speed: group.speed,
    radius: group.radius ?? undefined,
    sight_range: group.sightRange ?? undefined,
    field_of_view: group.fieldOfView ?? undefined,
    target: targets.length > 0 ? targets : undefined,
    tree: group.tree === null ? undefined : `${group.tree}.mdsl`,
    discover: group.seeks.length > 0 ? { take: group.seeks } : undefined,
    blackboard: Object.keys(group.blackboard).length > 0 ? group.blackboard : undefined,
    order: first && orderTable(first.order, cast),
    schedule:
      later.length > 0
        ? Object.fromEntries(later.map((cue) => [phaseOf(cue), orderTable(cue.order, cast)]))
        : undefined,
  };
  return cast.of(group.id).map(({ name, start }) => ({ name, at: start, ...common }));
}

function orderTable(order: Order, cast: Cast): Table {
  switch (order.type) {
    case "idle":
      return { idle: true };
    case "goTo":
      return { go_to: order.point };
    case "patrol":
      return { patrol: order.points };
    case "wander":
      return { wander: order.point, radius: order.radius };
    default:
      return { [order.type]: cast.find(order.whom)?.name };
  }
}
