// Obstacles, doors and links; on a grid, blocked and opened cells.

import { useMemo } from "react";
import { NavMesh } from "wayfolk/tools/slim";
import { isDoorOpen, swingDoor } from "../actions.js";
import { desk, setDesk } from "../desk.js";
import { notices } from "../notices.js";
import { type Table, type Thing, nameOf, pointsIn, thingsOf } from "../project/document.js";
import { freshFileName, stemOf, withFile } from "../project/files.js";
import { liftEdits } from "../project/tables.js";
import type { Studio } from "../studio.js";
import { Button, Check, Choice, DeskField, Section, Tools } from "./fields.js";
import { NeedsNavMesh } from "./needs-navmesh.js";
import { PathReport } from "./paths-panel.js";
import { MOST_LISTED, ThingRow } from "./thing-row.js";
import { LINK_KINDS } from "./thing-fields.js";
import { counted, pointText } from "./words.js";

export function PlacePanel({ studio }: { studio: Studio }) {
  const [{ navmesh, grid }, { tool }] = [studio.ground, desk];
  if (!navmesh && !grid) return <NeedsNavMesh studio={studio} what="Obstacles, doors and links" />;
  return (
    <>
      <Tools
        tools={
          navmesh
            ? [
                ["select", "Select"],
                ["cylinder", "Cylinder"],
                ["box", "Box"],
                ["door", "Door"],
                ["link", "Link"],
              ]
            : [
                ["select", "Select"],
                ["block", "Block cells"],
                ["unblock", "Unblock cells"],
              ]
        }
      />
      {["cylinder", "block", "unblock"].includes(tool) && <DeskField label="New one's radius" name="obstacleRadius" />}
      {tool === "box" && (
        <>
          <DeskField label="Width" name="boxWidth" />
          <DeskField label="Depth" name="boxDepth" />
          <DeskField label="Turned by, °" name="boxHeading" min={-360} max={360} />
        </>
      )}
      {["cylinder", "box", "door"].includes(tool) && <DeskField label="New one's height" name="propHeight" />}
      {tool === "link" && (
        <>
          <Choice
            label="New one's kind"
            value={desk.linkKind}
            options={LINK_KINDS}
            onChange={(linkKind) => setDesk({ linkKind })}
          />
          <Check
            label="It leads both ways"
            value={desk.isLinkTwoWay}
            onChange={(isLinkTwoWay) => setDesk({ isLinkTwoWay })}
          />
        </>
      )}
      {desk.ends && (
        <Section title="Path">
          <PathReport ground={studio.ground} />
        </Section>
      )}
      <Placed studio={studio} />
      {navmesh ? <FromTheFile studio={studio} /> : <NeedsNavMesh studio={studio} what="Doors and links" />}
    </>
  );
}

function Placed({ studio }: { studio: Studio }) {
  const { doc } = studio;
  const placeOf = ({ list, index }: Thing) => pointsIn(doc[list][index])[0]?.point;
  const things = thingsOf(doc, "door", "obstacle", "cost_layer", "area", "link", "cells").filter(placeOf);
  return (
    <Section title="On the map">
      {things.length === 0 && <p className="note">Nothing yet.</p>}
      <ul>
        {things.slice(-MOST_LISTED).map((thing) => {
          const verb = thing.list !== "door" ? null : isDoorOpen(studio, doc.door[thing.index]) ? "Close" : "Open";
          return (
            <ThingRow key={thing.list + thing.index} studio={studio} thing={thing} detail={pointText(placeOf(thing))}>
              {verb && (
                <Button label={`${verb} ${nameOf(doc, thing)}`} repeats act={() => swingDoor(studio, thing)}>
                  {verb}
                </Button>
              )}
            </ThingRow>
          );
        })}
      </ul>
      {things.length > MOST_LISTED && <p className="note">Click the others in the picture.</p>}
    </Section>
  );
}

/** What came with a `.way` file can be changed once it is in the scenario. The file itself stays as it is. */
function FromTheFile({ studio }: { studio: Studio }) {
  const { settings, map } = studio.ground.built;
  const lifted = useMemo(() => {
    const navmesh = /\.way$/i.test(String(settings.file)) ? NavMesh.fromBytes(map.bytes) : null;
    const tables = navmesh ? [...liftEdits(navmesh).values()] : [];
    return tables.length > 0 ? { tables, bytes: navmesh!.toBytes() } : null;
  }, [map]);
  if (!lifted) return null;
  const lift = async (): Promise<void> => {
    const name = freshFileName(`${stemOf(String(settings.file).split("/").at(-1)!)}.bare.way`, studio.files);
    const counts: Table = {};
    const edits = lifted.tables.map(([list, value]) => ({
      path: [list, (counts[list] = Number(counts[list] ?? studio.doc[list].length - 1) + 1)],
      value,
    }));
    await studio.rebuild((files) =>
      studio.edited([{ path: ["map", "file"], value: name }, ...edits], withFile(files, name, lifted.bytes)),
    );
    notices.tell(`They are now in the scenario, whose map is ${name}.`);
  };
  return (
    <Section title="From the file">
      <p className="note">{counted(lifted.tables.length, "thing")} came with the map.</p>
      <div className="buttons">
        <Button act={lift}>Make them editable</Button>
      </div>
    </Section>
  );
}
