// Obstacles, doors and links.

import type { NavMesh, Vec3, Volume } from "wayfolk/slim";
import { desk, setDesk } from "../desk.js";
import { COLORS } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { setDoor } from "../tools.js";
import { Button, Check, Choice, DeskField, Section, Swatch, Tools } from "./fields.js";
import { NeedsNavMesh } from "./needs-navmesh.js";
import { pointText } from "./words.js";

/** A bake may come with thousands of links. */
const MOST_LISTED = 100;

export function PlacePanel({ studio }: { studio: Studio }) {
  const [{ navmesh, grid }, { tool }] = [studio.ground, desk];
  if (!navmesh && !grid) return <NeedsNavMesh studio={studio} what="Obstacles, doors and links" />;
  return (
    <>
      <Tools
        tools={
          navmesh
            ? [
                ["cylinder", "Cylinder"],
                ["box", "Box"],
                ["door", "Door"],
                ["link", "Link"],
              ]
            : [["cylinder", "Block cells"]]
        }
      />
      {tool === "cylinder" && <DeskField label="Radius" name="obstacleRadius" />}
      {tool === "box" && (
        <>
          <DeskField label="Width" name="boxWidth" />
          <DeskField label="Depth" name="boxDepth" />
          <DeskField label="Turned by, °" name="boxHeading" min={-360} max={360} />
        </>
      )}
      {navmesh && tool !== "link" && <DeskField label="Height" name="propHeight" />}
      {tool === "link" && (
        <>
          <Choice
            label="Kind"
            value={desk.linkKind}
            options={[
              ["jump", "Jump"],
              ["drop", "Drop"],
              ["ladder", "Ladder"],
              ["teleporter", "Teleporter"],
            ]}
            onChange={(linkKind) => setDesk({ linkKind })}
          />
          <Check label="Both ways" value={desk.isLinkTwoWay} onChange={(isLinkTwoWay) => setDesk({ isLinkTwoWay })} />
        </>
      )}
      {navmesh ? <Placed studio={studio} navmesh={navmesh} /> : <NeedsNavMesh studio={studio} what="Doors and links" />}
    </>
  );
}

function middleOf({ shape }: Volume): Vec3 {
  if ("base" in shape) return shape.base;
  const mean = (axis: keyof Vec3): number =>
    shape.outline.reduce((sum, corner) => sum + corner[axis], 0) / shape.outline.length;
  return { x: mean("x"), y: mean("y"), z: mean("z") };
}

function Placed({ studio, navmesh }: { studio: Studio; navmesh: NavMesh }) {
  const { volumes, links } = navmesh;
  const row = (name: string, color: string, at: Vec3, remove: () => void, door?: { id: number; isOpen: boolean }) => (
    <li key={name} className="line">
      <Button look="row" title="Put the cursor on it" act={() => setDesk({ cursor: at, isCursorDrawn: true })}>
        <Swatch color={color} /> {name} <small>{pointText(at)}</small>
      </Button>
      {door && (
        <Button label={`${door.isOpen ? "Close" : "Open"} ${name}`} act={() => setDoor(studio, door.id, !door.isOpen)}>
          {door.isOpen ? "Close" : "Open"}
        </Button>
      )}
      <Button look="quiet" label={`Remove ${name}`} act={remove}>
        ✕
      </Button>
    </li>
  );
  return (
    <Section title="On the map">
      {volumes.size + links.size === 0 && <p className="note">Nothing yet.</p>}
      <ul>
        {[...volumes].slice(-MOST_LISTED).map(([id, volume]) => {
          const door = volume.role === "door" ? { id, isOpen: volume.isOpen } : undefined;
          const color = !door ? COLORS.obstacle : door.isOpen ? COLORS.openDoor : COLORS.closedDoor;
          return row(
            `${volume.role} ${id}`,
            color,
            middleOf(volume),
            () => studio.edit({ type: "removeVolume", id }),
            door,
          );
        })}
        {[...links]
          .slice(-MOST_LISTED)
          .map(([id, { kind, from }]) =>
            row(`${kind} ${id}`, COLORS.link, from, () => studio.edit({ type: "removeLink", id })),
          )}
      </ul>
      {Math.max(volumes.size, links.size) > MOST_LISTED && (
        <p className="note">Only the newest {MOST_LISTED} of each are listed.</p>
      )}
    </Section>
  );
}
