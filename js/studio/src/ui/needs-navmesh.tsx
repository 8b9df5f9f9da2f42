import { openTab } from "../desk.js";
import type { Studio } from "../studio.js";
import { Button } from "./fields.js";

/** In place of the tools that this kind of map cannot take. */
export function NeedsNavMesh({ studio: { ground }, what }: { studio: Studio; what: string }) {
  const canBake = !/\.way$/i.test(String(ground.built.settings.file));
  return (
    <>
      <p className="note">
        {what} need a navmesh, and this map is a {ground.built.map.kind}.{" "}
        {canBake && "To make one, use the file as a level to bake."}
      </p>
      {canBake && (
        <div className="buttons">
          <Button act={() => openTab("Map")}>Go to Map</Button>
        </div>
      )}
    </>
  );
}
