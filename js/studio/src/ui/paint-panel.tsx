// Brushes, and the marks that they have left.

import { useMemo } from "react";
import { type Brush, type BrushTip, brushToBytes } from "wayfolk/slim";
import { desk, setDesk } from "../desk.js";
import { download } from "../exports/files.js";
import { brushColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { freshName, withBrush } from "../work/work.js";
import {
  Button,
  Choice,
  NumberField,
  OptionalNumberField,
  Section,
  Swatch,
  TextField,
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
  const { ground, work, player } = studio;
  const [{ markup }, { brushes }] = [ground, work];
  const marks = useMemo(() => markup?.marks ?? [], [ground, ground.revision]);
  if (!markup) return <NeedsNavMesh studio={studio} what="Marks" />;
  const brush: Brush | undefined = brushes[desk.brush];
  const setBrushes = (brushes: Brush[], chosen: number): void => {
    studio.commit({ ...studio.work, brushes });
    setDesk({ brush: chosen });
  };
  const add = (): void =>
    setBrushes(
      [...brushes, { name: freshName("brush", brushes), ...newTip("sphere", ground.queries.body.height) }],
      brushes.length,
    );
  const underCursor = desk.cursor && { ...markup.valuesAt(desk.cursor, brush?.on) };

  return (
    <>
      <Tools
        tools={[
          ["paint", "Brush"],
          ["erase", "Eraser"],
        ]}
      />
      <Section title="Brushes">
        <ul>
          {brushes.map(({ name }, at) => (
            <li key={at} className="line">
              <Button look="row" isPressed={at === desk.brush} act={() => setDesk({ brush: at })}>
                <Swatch color={brushColor(at)} /> {name}{" "}
                <small>{counted(marks.filter(({ values }) => Object.hasOwn(values, name)).length, "mark")}</small>
              </Button>
              <Button
                look="quiet"
                label={`Remove the brush ${name}`}
                act={() => setBrushes(brushes.toSpliced(at, 1), 0)}
              >
                ✕
              </Button>
            </li>
          ))}
        </ul>
        <div className="buttons">
          <Button act={add}>New brush</Button>
          {brush && (
            <Button
              title="Drop the file here to load it again"
              act={() => download(`${brush.name}.brush.way`, brushToBytes(brush))}
            >
              Save as a file
            </Button>
          )}
        </div>
      </Section>
      {brush && (
        <BrushEditor
          key={desk.brush}
          brush={brush}
          bodyHeight={ground.queries.body.height}
          onChange={(next) => studio.commit(withBrush(studio.work, desk.brush, next))}
        />
      )}
      <Section title="Under the cursor">
        <p>
          {underCursor && Object.keys(underCursor).length > 0 ? valueText(underCursor, player.run.cast) : "No marks."}
        </p>
      </Section>
    </>
  );
}

function newTip(tip: BrushTip["tip"], bodyHeight: number): BrushTip {
  const size = Number((bodyHeight / 1.8).toPrecision(2));
  if (tip === "sphere" || tip === "stroke") return { tip, radius: size };
  return tip === "box"
    ? { tip, size: [2 * size, size, 2 * size] }
    : tip === "flood"
      ? { tip, crease: Math.PI / 9 }
      : { tip };
}

function BrushEditor({
  brush,
  bodyHeight,
  onChange,
}: {
  brush: Brush;
  bodyHeight: number;
  onChange(brush: Brush): void;
}) {
  const { name, on = "triangles", values = {} } = brush;
  const { area, ...others } = values;
  const change = (next: Brush): void => {
    if (next.name === "") throw new Error("A brush needs a name.");
    // It throws if the brush is unfit.
    brushToBytes(next);
    onChange(next);
  };
  const setValues = (others: typeof values, area: unknown): void =>
    change({ ...brush, values: typeof area === "number" ? { ...others, area } : others });
  const size = brush.tip === "box" ? Array.from(brush.size as ArrayLike<number>) : [];
  return (
    <Section title="This brush">
      <TextField
        label="Name"
        about="Agents look for marks by this name"
        value={name}
        onChange={(name) => change({ ...brush, name: name.trim() })}
      />
      <Choice
        label="Paints"
        value={on}
        options={[
          ["triangles", "Triangles"],
          ["edges", "Edges"],
        ]}
        onChange={(on) => change({ ...brush, on })}
      />
      <Choice
        label="Tip"
        value={brush.tip}
        options={TIPS}
        onChange={(tip) => change({ name, on, values, ...newTip(tip, bodyHeight) })}
      />
      {"radius" in brush && (
        <NumberField label="Radius" value={brush.radius} onChange={(radius) => change({ ...brush, radius })} />
      )}
      {brush.tip === "flood" && (
        <NumberField
          label="Stops at a crease of, °"
          min={0}
          max={180}
          value={Math.round((brush.crease * 180) / Math.PI)}
          onChange={(degrees) => change({ ...brush, crease: (degrees * Math.PI) / 180 })}
        />
      )}
      {brush.tip === "box" &&
        ["Width", "Height", "Depth"].map((label, axis) => (
          <NumberField
            key={label}
            label={label}
            value={size[axis]}
            onChange={(length) => change({ ...brush, size: size.with(axis, length) })}
          />
        ))}
      <OptionalNumberField
        label="Area"
        about="What it paints counts as this area. Set its cost under Paths"
        placeholder="none"
        isWhole
        min={0}
        max={255}
        value={typeof area === "number" ? area : null}
        onChange={(area) => setValues(others, area)}
      />
      <ValuesField
        label="Values"
        placeholder={'arrows = 12\nowner = "thief"'}
        value={others}
        onChange={(others) => setValues(others, area)}
      />
    </Section>
  );
}
