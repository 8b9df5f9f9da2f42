// The selected agent's mind: what it does, what it knows, and its tree.

import { useState } from "react";
import type { NodeSnapshot, WorldEvent } from "wayfolk/slim";
import { setDesk } from "../desk.js";
import { distance } from "../maps/queries.js";
import { type Cast, type Member, transitionsOf } from "../run/cast.js";
import { groupColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { type Group, type Order, freshName, lastOrder, withGroup, withTree } from "../work/work.js";
import { Button, Choice, Section, Swatch } from "./fields.js";
import { TreeEditor } from "./tree-editor.js";
import { clockText, counted, pointText, rounded, valueText } from "./words.js";

const [MOST_LINES, MOST_NODES] = [8, 400];
const DOINGS: Record<Order["type"], string> = {
  idle: "Idle",
  goTo: "Going to a point",
  patrol: "On patrol",
  wander: "Wandering",
  follow: "Following",
  flee: "Fleeing",
};

const stateName = (state: string): string => state.replace("mistreevous.", "");

export function Inspector({ studio, member, group }: { studio: Studio; member: Member; group: Group }) {
  const [isEditing, setEditing] = useState(false);
  const { work } = studio;
  const tree = work.trees.find(({ name }) => name === group.tree);
  const addTree = (): void => {
    const name = freshName("tree", work.trees);
    const blackboard = { home: member.start, ...group.blackboard };
    const text = "root {\n    sequence {\n        action [GoTo, $home]\n        wait [1000]\n    }\n}\n";
    studio.commit(withGroup(withTree(work, { name, text }), group.id, { tree: name, blackboard }));
    setEditing(true);
  };
  return (
    <aside className={isEditing && tree ? "inspector wide" : "inspector"} aria-label="Selected agent">
      <header className="line">
        <Swatch color={groupColor(group.id)} />
        <h2>{member.name}</h2>
        {group.starts.length > 1 && (
          <Button
            act={() => setDesk({ selected: { group: group.id, index: (member.index + 1) % group.starts.length } })}
          >
            Next
          </Button>
        )}
        <Button look="quiet" label="Deselect" act={() => setDesk({ selected: null })}>
          ✕
        </Button>
      </header>
      <div className="line">
        <Choice
          label="Tree"
          value={group.tree ?? ""}
          options={[["", "none"], ...work.trees.map(({ name }): [string, string] => [name, `${name}.mdsl`])]}
          onChange={(name) => studio.commit(withGroup(work, group.id, { tree: name || null }))}
        />
        {tree && (
          <Button isPressed={isEditing} act={() => setEditing(!isEditing)}>
            Edit
          </Button>
        )}
        <Button label="New tree" act={addTree}>
          New
        </Button>
      </div>
      {tree && isEditing ? (
        <TreeEditor studio={studio} tree={tree} />
      ) : (
        <Status studio={studio} member={member} group={group} />
      )}
      {tree && <LiveTree member={member} tick={studio.player.run.tick} />}
      <Memory studio={studio} member={member} />
    </aside>
  );
}

function Status({ studio, member: { agent }, group }: { studio: Studio; member: Member; group: Group }) {
  const { position, route } = agent;
  const way = route.reduce((sum, corner, at) => sum + distance(route[at - 1] ?? position, corner), 0);
  const { tick } = studio.player.run;
  // An order takes effect in the tick after it is given.
  const order = lastOrder(studio.work, group.id, tick);
  const isWaiting = order !== lastOrder(studio.work, group.id, tick - 1);
  return (
    <dl aria-label="Status">
      <dt>Doing</dt>
      <dd>{isWaiting ? `${DOINGS[order!.type]}, once the clock runs` : DOINGS[agent.behavior]}</dd>
      <dt>At</dt>
      <dd>{pointText(position)}</dd>
      <dt>Path</dt>
      <dd>
        {route.length > 0
          ? `${rounded(way)} units left, ${route.length > 1 ? counted(route.length - 1, "turn") : "straight"}`
          : "none"}
      </dd>
      <dt>Sees</dt>
      <dd>
        {agent.seesTarget
          ? valueText(agent.lastSeen?.source ?? "its target", studio.player.run.cast)
          : group.targets.length > 0
            ? "nobody"
            : "it watches for nobody"}
      </dd>
    </dl>
  );
}

function LiveTree({ member, tick }: { member: Member; tick: number }) {
  const rowsOf = (node: NodeSnapshot, depth: number): [NodeSnapshot, number][] => [
    [node, depth],
    ...node.children.flatMap((child) => rowsOf(child, depth + 1)),
  ];
  const root = member.agent.getTreeSnapshot();
  const [rows, transitions] = [root ? rowsOf(root, 0) : [], transitionsOf(member, tick).slice(0, MOST_LINES)];
  return (
    <>
      <Section title="Live tree">
        <ul className="tree">
          {rows.slice(0, MOST_NODES).map(([{ id, name, state }, depth]) => (
            <li key={id} className={stateName(state)} style={{ marginLeft: 12 * depth }}>
              {name} {stateName(state) !== "ready" && <small>{stateName(state)}</small>}
            </li>
          ))}
        </ul>
        {rows.length > MOST_NODES && <p className="note">And {counted(rows.length - MOST_NODES, "more node")}.</p>}
      </Section>
      <Section title="Recent transitions">
        {transitions.length === 0 && <p className="note">None yet. Press Play.</p>}
        <ul className="log">
          {transitions.map(({ sequence, tick, name, previousState, state }) => (
            <li key={sequence}>
              <time>{clockText(tick)}</time> {name}{" "}
              <small>
                {stateName(previousState)} → {stateName(state)}
              </small>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}

function eventText(event: WorldEvent, cast: Cast): string {
  if (event.type === "discovered") return `discovered mark ${event.mark}`;
  if (event.type === "blocked" && event.by) return `blocked by ${valueText(event.by, cast)}`;
  const detail =
    "reason" in event
      ? `: ${event.reason}`
      : "index" in event
        ? ` waypoint ${event.index + 1}`
        : "link" in event
          ? ` ${event.link}`
          : "";
  return (event.type + detail).replaceAll("_", " ");
}

function Memory({ studio, member: { agent } }: { studio: Studio; member: Member }) {
  const { cast, events } = studio.player.run;
  const [entries, own] = [
    Object.entries(agent.blackboard),
    events
      .filter((event) => event.agent === agent)
      .slice(-MOST_LINES)
      .reverse(),
  ];
  return (
    <>
      <Section title="Blackboard">
        {entries.length === 0 && <p className="note">Empty.</p>}
        <dl>
          {entries.flatMap(([name, value]) => [
            <dt key={`name ${name}`}>{name}</dt>,
            <dd key={`value ${name}`}>{valueText(value, cast)}</dd>,
          ])}
        </dl>
      </Section>
      {own.length > 0 && (
        <Section title="Events">
          <ul className="log">
            {own.map((event, at) => (
              <li key={at}>
                <time>{clockText(event.tick)}</time> {eventText(event, cast)}
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
