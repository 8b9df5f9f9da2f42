// A path between two points, for any radius, and why a spot or a way is barred.

import { useMemo } from "react";
import type { Shortfall } from "wayfolk/tools/slim";
import { desk, openTab, setDesk } from "../desk.js";
import type { Ground } from "../maps/ground.js";
import { probedPath } from "../maps/probe.js";
import { showWhy } from "../maps/why.js";
import { adding } from "../project/document.js";
import type { Studio } from "../studio.js";
import { Button, NumberField, Section, Tools } from "./fields.js";
import { pointText, rounded, sentence } from "./words.js";

const SHORTFALLS: Record<Shortfall, string> = {
  disconnected: "no way joins the two",
  too_narrow: "the way is too narrow or too low",
  filtered: "a closed door is in the way",
  not_loaded: "the way leads into tiles that are not loaded",
  goal_off_map: "the end is not on walkable ground",
};

export function PathsPanel({ studio }: { studio: Studio }) {
  const { ground } = studio;
  const { answer } = desk;
  return (
    <>
      {ground.queries.whyAt && (
        <>
          <Tools
            tools={[
              ["path", "Find a path"],
              ["why", "Why not here?"],
            ]}
          />
          <RadiusSlider ground={ground} />
        </>
      )}
      <Section title="Path">
        <PathReport ground={ground} />
      </Section>
      {answer && (
        <Section title="Why">
          <p role="status">
            {answer.why ? sentence(answer.why.message) : `This body can stand at (${pointText(answer.at)}).`}
          </p>
        </Section>
      )}
      {ground.navmesh && <Costs studio={studio} />}
    </>
  );
}

function RadiusSlider({ ground: { queries, grid } }: { ground: Ground }) {
  const { radius, height } = queries.body;
  // The steps are few, since each size that is tried is then kept up to date through every edit.
  const step = grid ? grid.cellSize / 10 : Number((height / 36).toPrecision(1));
  const value = Number((desk.radius ?? radius).toPrecision(6));
  return (
    <label className="slider">
      <span>Body radius</span>
      <output>{rounded(value)}</output>
      <input
        type="range"
        aria-label="Body radius"
        min={0}
        max={Math.max(40 * step, radius)}
        step={step}
        value={value}
        onChange={(event) => setDesk({ radius: event.target.valueAsNumber, answer: null })}
      />
    </label>
  );
}

export function PathReport({ ground }: { ground: Ground }) {
  const [path, { ends, radius }, { whyBetween }] = [probedPath(ground), desk, ground.queriesFor(desk.radius)];
  if (!path || !ends) return <p className="note">Click two points on the map, then drag the slider to see who fits.</p>;
  if (typeof path === "string")
    return (
      <p role="alert" className="fault">
        {sentence(path)}
      </p>
    );
  if (path.outcome === "complete") return <p role="status">Complete: {rounded(path.length)} units long.</p>;
  return (
    <>
      <p role="status">
        {path.reason
          ? `Partial: ${SHORTFALLS[path.reason]}. It stops after ${rounded(path.length)} units.`
          : "None: the start is not on walkable ground."}
      </p>
      {whyBetween && (
        <div className="buttons">
          <Button act={() => (openTab("Paths"), showWhy(ground, ends, whyBetween(...ends, radius)))}>
            Show me why
          </Button>
        </div>
      )}
    </>
  );
}

function Costs({ studio }: { studio: Studio }) {
  const { ground } = studio;
  const areas = useMemo(
    () => [...new Set(ground.navmesh!.polygons().map(({ area }) => area))].sort((a, b) => a - b),
    [ground, ground.revision],
  );
  const setCost = (number: number, cost: number): void => {
    const { doc } = studio;
    const own = [...doc.area.keys()].filter((index) => doc.area[index].number === number && "cost" in doc.area[index]);
    studio.edit(
      ...(own.length > 0
        ? own.map((index) => ({ path: ["area", index, "cost"], value: cost }))
        : [adding(doc, "area", { number, cost })]),
    );
  };
  return (
    <Section title="Costs">
      {areas.length < 2 && (
        <p className="note">To make some ground dearer, give an object an area under Map, or a brush under Paint.</p>
      )}
      {areas.length > 1 &&
        areas.map((area) => (
          <NumberField
            key={area}
            label={`Cost of area ${area}`}
            value={Number(ground.navmesh!.getArea(area).cost.toPrecision(6))}
            onChange={(cost) => setCost(area, cost)}
          />
        ))}
    </Section>
  );
}
