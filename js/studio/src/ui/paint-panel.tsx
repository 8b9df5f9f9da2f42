// Brushes, and the marks that they have left.

import { type BrushTip, brushToBytes } from "wayfolk/tools/slim";
import { change, remove, rename } from "../actions.js";
import { desk, setDesk } from "../desk.js";
import { download } from "../exports/files.js";
import { type Table, type Thing, adding, freshName, nameOf, numberOr, thingsOf } from "../project/document.js";
import { brushOf, tipOf } from "../project/tables.js";
import type { Studio } from "../studio.js";
import {
  Button,
  Choice,
  NumberField,
  OptionalNumberField,
  Section,
  TextField,
  ThreeNumbersField,
  Tools,
  ValuesField,
} from "./fields.js";
import { NeedsNavMesh } from "./needs-navmesh.js";
import { counted, valueText } from "./words.js";

const TIPS: [BrushTip["tip"], string][] = [
  ["sphere", "Sphere"],
  ["stroke", "Stroke"],
  ["box", "Box"],
  ["single", "Just one"],
  ["flood", "Flood"],
];

export function PaintPanel({ studio }: { studio: Studio }) {
  const { ground, doc, run } = studio;
  if (!("markup" in ground.map)) return <NeedsNavMesh studio={studio} what="Marks" />;
  const brush: Table | undefined = doc.brush[desk.brush];
  const add = (): void => {
    studio.edit(
      adding(doc, "brush", {
        name: freshName("brush", doc, ["brush", "mark"]),
        ...newTip("sphere", ground.queries.body.height),
      }),
    );
    setDesk({ brush: doc.brush.length });
  };
  const underCursor = desk.cursor && {
    ...ground.map.markup.valuesAt(desk.cursor, brush?.on === "edges" ? "edges" : "triangles"),
  };
  return (
    <>
      <Tools
        tools={[
          ["select", "Select"],
          ["paint", "Brush"],
          ["erase", "Eraser"],
        ]}
      />
      <Section title="Brushes">
        <ul>
          {thingsOf(doc, "brush").map((thing) => {
            const name = nameOf(doc, thing);
            return (
              <li key={thing.index} className="line">
                <Button look="row" isPressed={thing.index === desk.brush} act={() => setDesk({ brush: thing.index })}>
                  {name}{" "}
                  <small>{counted(doc.mark.filter((mark) => mark.name === name && !mark.erase).length, "mark")}</small>
                </Button>
                <Button
                  look="quiet"
                  label={`Remove the brush ${name}`}
                  act={() => (remove(studio, thing), setDesk({ brush: 0 }))}
                >
                  ✕
                </Button>
              </li>
            );
          })}
        </ul>
        <div className="buttons">
          <Button act={add}>New brush</Button>
          {brush && (
            <Button
              title="Drop the file here to load it again"
              act={() => download(`${brush.name}.brush.way`, brushToBytes(brushOf(brush)))}
            >
              Save as a file
            </Button>
          )}
        </div>
      </Section>
      {brush && (
        <BrushEditor key={desk.brush} studio={studio} thing={{ list: "brush", index: desk.brush }} brush={brush} />
      )}
      <Section title="Under the cursor">
        <p>{underCursor && Object.keys(underCursor).length > 0 ? valueText(underCursor, run.actors) : "No marks."}</p>
      </Section>
    </>
  );
}

/** The keys of the other tips are cleared. */
function newTip(tip: BrushTip["tip"], bodyHeight: number): Table {
  const size = Number((bodyHeight / 1.8).toPrecision(2));
  const keys = {
    sphere: { radius: size },
    stroke: { radius: size, stroke: true },
    box: { size: [2 * size, size, 2 * size] },
    flood: { crease: 20 },
    single: {},
  };
  return { stroke: undefined, radius: undefined, size: undefined, heading: undefined, crease: undefined, ...keys[tip] };
}

function BrushEditor({ studio, thing, brush }: { studio: Studio; thing: Thing; brush: Table }) {
  const set = (key: string) => (value: unknown) => change(studio, thing, { [key]: value });
  return (
    <Section title="This brush">
      <TextField
        label="Name"
        about="Agents look for marks by this name"
        value={nameOf(studio.doc, thing)}
        onChange={(name) => rename(studio, thing, name)}
      />
      <Choice
        label="Paints"
        value={String(brush.on ?? "triangles")}
        options={[
          ["triangles", "Triangles"],
          ["edges", "Edges"],
        ]}
        onChange={set("on")}
      />
      <Choice
        label="Tip"
        value={tipOf(brush)}
        options={TIPS}
        onChange={(tip) => change(studio, thing, newTip(tip, studio.ground.queries.body.height))}
      />
      {typeof brush.radius === "number" && <NumberField label="Radius" value={brush.radius} onChange={set("radius")} />}
      {typeof brush.crease === "number" && (
        <NumberField label="Stops at a crease of, °" min={0} max={180} value={brush.crease} onChange={set("crease")} />
      )}
      {Array.isArray(brush.size) && <ThreeNumbersField label="Box" value={brush.size} onChange={set("size")} />}
      <OptionalNumberField
        label="Area"
        about="What it paints counts as this area. Set its cost under Paths"
        placeholder="none"
        isWhole
        min={0}
        max={255}
        value={numberOr(brush.area, null)}
        onChange={set("area")}
      />
      <ValuesField
        label="Values"
        placeholder={'arrows = 12\nowner = "thief"'}
        value={brush.values}
        onChange={set("values")}
      />
    </Section>
  );
}
