// Who is on the map, their orders, and how each is made.

import { useMemo } from "react";
import { desk, setDesk } from "../desk.js";
import { groupColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { giveOrder } from "../tools.js";
import { type Group, withGroup, withoutGroup } from "../work/work.js";
import {
  Button,
  Check,
  DeskField,
  NamesField,
  NumberField,
  OptionalNumberField,
  Section,
  Swatch,
  TextField,
  Tools,
  ValuesField,
} from "./fields.js";
import { counted } from "./words.js";

export function AgentsPanel({ studio }: { studio: Studio }) {
  const { work } = studio;
  const group = work.groups.find(({ id }) => id === desk.selected?.group);
  return (
    <>
      <Tools
        tools={[
          ["select", "Select"],
          ["agent", "Add agent"],
          ["crowd", "Add crowd"],
        ]}
      />
      {desk.tool === "crowd" && (
        <>
          <DeskField label="How many" name="crowdSize" isWhole min={2} max={2000} />
          <DeskField label="Spread" name="crowdSpread" />
        </>
      )}
      <Section title="On the map">
        {work.groups.length === 0 && <p className="note">Nobody yet.</p>}
        <ul className="short">
          {work.groups.map(({ id, name, starts, tree }) => (
            <li key={id} className="line">
              <Button
                look="row"
                isPressed={id === group?.id}
                act={() => setDesk({ selected: { group: id, index: 0 }, clicks: [] })}
              >
                <Swatch color={groupColor(id)} /> {name}{" "}
                <small>{starts.length > 1 ? counted(starts.length, "agent") : tree && `${tree}.mdsl`}</small>
              </Button>
              <Button look="quiet" label={`Remove ${name}`} act={() => studio.commit(withoutGroup(work, id))}>
                ✕
              </Button>
            </li>
          ))}
        </ul>
      </Section>
      {group && (
        <>
          <Section title={group.starts.length > 1 ? "Order them all to" : "Order it to"}>
            <Tools
              tools={[
                ["goTo", "Go to"],
                ["patrol", "Patrol"],
                ["wander", "Wander"],
                ["follow", "Follow"],
                ["flee", "Flee"],
              ]}
            >
              <Button act={() => giveOrder(studio, { type: "idle" })}>Stop</Button>
            </Tools>
            {desk.tool === "wander" && <DeskField label="Within" name="wanderRadius" />}
            {group.tree && <p className="note">Its tree gives it orders too, and may replace yours.</p>}
          </Section>
          <GroupEditor key={group.id} studio={studio} group={group} />
        </>
      )}
    </>
  );
}

function GroupEditor({ studio, group }: { studio: Studio; group: Group }) {
  const others = studio.work.groups.filter((other) => other !== group);
  const change = (change: Partial<Group>): void => studio.commit(withGroup(studio.work, group.id, change));
  const rename = (name: string): void => {
    if (name === "" || / #\d+$/.test(name)) throw new Error("Give a name that does not end in # and a number.");
    if (others.some((other) => other.name === name)) throw new Error("Another agent has that name.");
    change({ name });
  };
  const resize = (radius: number | null): void => {
    // It throws if the map does not serve that size.
    if (radius !== null) studio.ground.queries.nearest(group.starts[0], radius);
    change({ radius });
  };
  const unknown = useMemo(() => {
    const isBrush = (name: string): boolean => studio.work.brushes.some((brush) => brush.name === name);
    const isMark = (name: string) => studio.ground.markup?.marks.some(({ values }) => Object.hasOwn(values, name));
    return group.seeks.find((name) => !isBrush(name) && !isMark(name));
  }, [studio.work]);
  const watch = (id: number, isWatched: boolean): void =>
    change({ targets: isWatched ? [...group.targets, id] : group.targets.filter((target) => target !== id) });
  return (
    <Section title="Set-up">
      <TextField label="Name" value={group.name} onChange={(name) => rename(name.trim())} />
      <NumberField label="Speed" min={0} value={group.speed} onChange={(speed) => change({ speed })} />
      <OptionalNumberField label="Radius" placeholder="the map's" value={group.radius} onChange={resize} />
      <OptionalNumberField
        label="Sight range"
        placeholder="no limit"
        value={group.sightRange}
        onChange={(sightRange) => change({ sightRange })}
      />
      <OptionalNumberField
        label="Field of view, °"
        placeholder="all round"
        min={1}
        max={360}
        value={group.fieldOfView}
        onChange={(fieldOfView) => change({ fieldOfView })}
      />
      <NamesField
        label="Seeks marks"
        about="On its way to a goal, it turns aside to marks of these names"
        placeholder="a brush's name"
        value={group.seeks}
        onChange={(seeks) => change({ seeks })}
      />
      {unknown !== undefined && <p className="note">No brush or mark is named "{unknown}".</p>}
      <ValuesField
        label="Blackboard at the start"
        placeholder="post = [4, 0, 4]"
        value={group.blackboard}
        onChange={(blackboard) => change({ blackboard })}
      />
      {others.length > 0 && (
        <fieldset>
          <legend>Watches for</legend>
          {others.map(({ id, name }) => (
            <Check
              key={id}
              label={name}
              value={group.targets.includes(id)}
              onChange={(isWatched) => watch(id, isWatched)}
            />
          ))}
        </fieldset>
      )}
    </Section>
  );
}
