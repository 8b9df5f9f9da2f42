// Who is on the map, their orders, and how each is made.

import { change, giveOrder, rename, selectedTable } from "../actions.js";
import { desk, openTab, setDesk } from "../desk.js";
import { type Table, type Thing, isTable, listOf, nameOf, numberOr, pathOf, thingsOf } from "../project/document.js";
import { plainPath } from "../project/files.js";
import { addTree, treesOf } from "../trees.js";
import { cssColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import {
  Button,
  Check,
  Choice,
  DeskField,
  NamesField,
  OptionalNumberField,
  Section,
  TextField,
  Tools,
  ValuesField,
} from "./fields.js";
import { PointFields } from "./thing-fields.js";
import { ThingRow } from "./thing-row.js";
import { counted } from "./words.js";

const FORMATIONS: [string, string][] = [
  ["", "none"],
  ["line", "Line"],
  ["column", "Column"],
  ["wedge", "Wedge"],
  ["box", "Box"],
  ["as_is", "As they stand"],
];

export function AgentsPanel({ studio }: { studio: Studio }) {
  const { doc, run } = studio;
  const [thing, table] = [desk.selected, desk.selected?.list === "agent" ? selectedTable(studio) : undefined];
  const membersOf = (index: number) => run.actors.filter(({ group }) => group === index);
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
        {doc.agent.length === 0 && <p className="note">Nobody yet.</p>}
        <ul className="short">
          {thingsOf(doc, "agent").map((thing) => {
            const members = membersOf(thing.index);
            const detail = members.length > 1 ? counted(members.length, "agent") : (members[0]?.tree ?? undefined);
            return (
              <ThingRow
                key={thing.index}
                studio={studio}
                thing={thing}
                color={cssColor(members[0]?.color ?? 0)}
                detail={detail}
              />
            );
          })}
        </ul>
      </Section>
      {thing && table && (
        <>
          <Section title={membersOf(thing.index).length > 1 ? "Order them all to" : "Order it to"}>
            <Tools
              tools={[
                ["goTo", "Go to"],
                ["patrol", "Patrol"],
                ["wander", "Wander"],
                ["follow", "Follow"],
                ["flee", "Flee"],
              ]}
            >
              <Button act={() => giveOrder(studio, "idle")}>Stop</Button>
            </Tools>
            {desk.tool === "goTo" && (
              <Choice
                label="Formation"
                value={desk.formation}
                options={FORMATIONS}
                onChange={(formation) => setDesk({ formation })}
              />
            )}
            {desk.tool === "wander" && <DeskField label="Within" name="wanderRadius" />}
            {table.tree !== undefined && <p className="note">Its tree gives it orders too, and may replace yours.</p>}
          </Section>
          <GroupEditor key={thing.index} studio={studio} thing={thing} table={table} />
        </>
      )}
    </>
  );
}

function GroupEditor({ studio, thing, table }: { studio: Studio; thing: Thing; table: Table }) {
  const { doc } = studio;
  const set = (key: string) => (value: unknown) => change(studio, thing, { [key]: value });
  const number = (key: string, label: string, placeholder: string, min?: number, max?: number) => (
    <OptionalNumberField
      label={label}
      placeholder={placeholder}
      min={min}
      max={max}
      value={numberOr(table[key], null)}
      onChange={set(key)}
    />
  );
  const tree = typeof table.tree === "string" ? plainPath(table.tree) : "";
  const editTree = (file: string): void => (openTab("Trees"), setDesk({ file }));
  const others = thingsOf(doc, "agent").flatMap((other) => (other.index === thing.index ? [] : [nameOf(doc, other)]));
  const targets = listOf(table.target).filter((name) => typeof name === "string");
  const watch = (names: string[]): void => set("target")(names.length > 0 ? names : undefined);
  const discover = isTable(table.discover) ? table.discover : {};
  const seek = (take: string[]): void =>
    take.length > 0
      ? studio.edit({ path: [...pathOf(thing), "discover", "take"], value: take })
      : studio.edit({ path: [...pathOf(thing), "discover", ...(Object.keys(discover).length > 1 ? ["take"] : [])] });
  return (
    <Section title="Set-up">
      <TextField label="Name" value={nameOf(doc, thing)} onChange={(name) => rename(studio, thing, name)} />
      <div className="line">
        <Choice
          label="Tree"
          value={tree}
          options={[["", "none"], ...treesOf(studio).map((name): [string, string] => [name, name])]}
          onChange={(name) => set("tree")(name || undefined)}
        />
        {tree ? (
          <Button act={() => editTree(tree)}>Edit</Button>
        ) : (
          <Button label="New tree" act={() => editTree(addTree(studio, thing))}>
            New
          </Button>
        )}
      </div>
      <PointFields
        studio={studio}
        thing={thing}
        keep={(key) => key === "order" || (key === "at" && !Array.isArray(listOf(table.at)[0]))}
      />
      {table.count !== undefined && number("count", "Members", "1", 1)}
      {table.count !== undefined && number("spread", "Spread out over", "0", 0)}
      {number("heading", "Heading, °", "0", -360, 360)}
      {number(
        "speed",
        "Speed",
        String(studio.run.actors.find(({ group }) => group === thing.index)?.agent.speed ?? ""),
        0,
      )}
      {number("radius", "Radius", "the map's")}
      <Check label="Flies" value={table.flies === true} onChange={(flies) => set("flies")(flies || undefined)} />
      {number("sight_range", "Sight range", "no limit")}
      {number("field_of_view", "Field of view, °", "all round", 1, 360)}
      <NamesField
        label="Seeks marks"
        about="On its way to a goal, it turns aside to marks of these names"
        placeholder="a brush's name"
        value={listOf(discover.take) as string[]}
        onChange={seek}
      />
      <ValuesField
        label="Blackboard at the start"
        placeholder="post = [4, 0, 4]"
        value={table.blackboard}
        onChange={set("blackboard")}
      />
      {others.length > 0 && (
        <fieldset>
          <legend>Watches for</legend>
          {others.map((name) => (
            <Check
              key={name}
              label={name}
              value={targets.includes(name)}
              onChange={(isWatched) =>
                watch(isWatched ? [...targets, name] : targets.filter((other) => other !== name))
              }
            />
          ))}
        </fieldset>
      )}
    </Section>
  );
}
