// What lies over the picture's corner: a bake's progress, the last notice, and whatever is wrong with the project.

import { useMemo } from "react";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { Button } from "./fields.js";

export function Messages({ studio: { baker, fault, sync, run } }: { studio: Studio }) {
  const [{ job }, notice] = [baker, notices.current];
  const misfits = useMemo(() => [...run.warnings, ...run.unusable], [run, run.mapRevision]);
  return (
    <div className="messages">
      {job && (
        <div className="message">
          <p>
            {job.progress ? "Baking" : "Reading"} {job.name}
          </p>
          <progress aria-label="Progress" value={job.progress?.done || undefined} max={job.progress?.total} />
          <Button act={() => baker.cancel()}>Cancel</Button>
        </div>
      )}
      {notice && (
        <div className={notice.isError ? "message error" : "message"}>
          <p role={notice.isError ? "alert" : "status"}>{notice.text}</p>
          {notice.action && <Button act={notice.action.act}>{notice.action.label}</Button>}
          <Button look="quiet" label="Dismiss" act={() => notices.tell(null)}>
            ✕
          </Button>
        </div>
      )}
      {sync.failure && !sync.isSaved && (
        <p role="alert" className="message error">
          Not saved: {sync.failure}.{" "}
          {sync.store.place === "folder"
            ? "This browser keeps the changes, and saves them as soon as it can."
            : "Export the scenario to keep it."}
        </p>
      )}
      {fault && (
        <div role="alert" className="message error column">
          <b>The project cannot run as it is, so the picture is an older one.</b>
          <pre>{fault}</pre>
        </div>
      )}
      {misfits.length > 0 && (
        <details className="message" aria-label="Misfits">
          <summary>{misfits.length === 1 ? "1 thing does" : `${misfits.length} things do`} not fit this map</summary>
          {misfits.map((text, at) => (
            <pre key={at}>{text.replace(/\n.*\^$/, "")}</pre>
          ))}
        </details>
      )}
    </div>
  );
}
