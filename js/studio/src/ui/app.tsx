// The page's layout.

import { useRef, useSyncExternalStore } from "react";
import { type Tab, desk, openTab } from "../desk.js";
import { notices } from "../notices.js";
import type { Opener } from "../opener.js";
import type { Studio } from "../studio.js";
import { DEMO } from "../work/demo.js";
import { AgentsPanel } from "./agents-panel.js";
import { ExportPanel } from "./export-panel.js";
import { Button } from "./fields.js";
import { Inspector } from "./inspector.js";
import { MapPanel } from "./map-panel.js";
import { PaintPanel } from "./paint-panel.js";
import { PathsPanel } from "./paths-panel.js";
import { PlacePanel } from "./place-panel.js";
import { Stage } from "./stage.js";

const PANELS = {
  Map: MapPanel,
  Paths: PathsPanel,
  Place: PlacePanel,
  Paint: PaintPanel,
  Agents: AgentsPanel,
  Export: ExportPanel,
};

export function App({ opener }: { opener: Opener }) {
  useSyncExternalStore(notices.subscribe, notices.getVersion);
  const { studio } = opener;
  if (!studio)
    return (
      <p role="status" className="splash">
        {notices.current?.text ?? "Baking the demo…"}
      </p>
    );
  const Panel = PANELS[desk.tab];
  const member = desk.selected && studio.player.run.cast.find(desk.selected);
  const group = studio.work.groups.find(({ id }) => id === member?.group);
  return (
    <>
      <TopBar studio={studio} opener={opener} />
      <div className="side">
        <nav aria-label="Steps">
          {(Object.keys(PANELS) as Tab[]).map((tab) => (
            <Button key={tab} isPressed={tab === desk.tab} act={() => openTab(tab)}>
              {tab}
            </Button>
          ))}
        </nav>
        <aside aria-label={desk.tab} tabIndex={-1}>
          <Panel studio={studio} opener={opener} />
        </aside>
      </div>
      <main>
        <Stage studio={studio} />
        <Messages studio={studio} opener={opener} />
      </main>
      {member && group && <Inspector key={group.id} studio={studio} member={member} group={group} />}
    </>
  );
}

function TopBar({ studio, opener }: { studio: Studio; opener: Opener }) {
  const picker = useRef<HTMLInputElement>(null);
  const open = (files: File[]): void => {
    picker.current!.value = "";
    notices.attempt(() => opener.openFiles(files));
  };
  return (
    <header className="top">
      <h1>
        Wayfolk <span>studio</span>
      </h1>
      <Button
        title="A level, a navmesh, a tile map or a .way file. You can also drop it on the page"
        act={() => picker.current!.click()}
      >
        Open…
      </Button>
      <input ref={picker} type="file" multiple hidden onChange={(event) => open([...event.target.files!])} />
      <Button act={() => opener.open(DEMO)}>Demo</Button>
      <output aria-label="Open file" className="file">
        {studio.project.source.name}
      </output>
      <span className={studio.saving === "Not saved" ? "fault" : "note"} title="In this browser">
        {studio.saving}
      </span>
      <Button title="Ctrl+Z" isOff={!studio.history.canUndo} act={() => studio.travel("undo")}>
        Undo
      </Button>
      <Button title="Ctrl+Shift+Z" isOff={!studio.history.canRedo} act={() => studio.travel("redo")}>
        Redo
      </Button>
    </header>
  );
}

function Messages({ studio, opener }: { studio: Studio; opener: Opener }) {
  const [{ job, draft }, notice] = [opener, notices.current];
  const leftOut = [...studio.ground.refusals, ...studio.player.run.cast.problems, ...studio.player.run.cast.moves];
  return (
    <div className="messages">
      {job && (
        <div className="message">
          <p>
            {job.progress ? "Baking" : "Reading"} {draft?.source.name}
          </p>
          <progress aria-label="Progress" value={job.progress?.done || undefined} max={job.progress?.total} />
          <Button act={() => opener.cancel()}>Cancel</Button>
        </div>
      )}
      {notice && (
        <div className={notice.isError ? "message error" : "message"}>
          <p role={notice.isError ? "alert" : "status"}>{notice.text}</p>
          <Button look="quiet" label="Dismiss" act={() => notices.tell(null)}>
            ✕
          </Button>
        </div>
      )}
      {leftOut.length > 0 && (
        <details className="message">
          <summary>Some of your work does not fit this map</summary>
          {leftOut.map((cause) => (
            <p key={cause}>{cause}</p>
          ))}
        </details>
      )}
    </div>
  );
}
