// The page's layout.

import { useSyncExternalStore } from "react";
import { selectedTable } from "../actions.js";
import { type Tab, desk, openTab } from "../desk.js";
import { notices } from "../notices.js";
import type { Opener } from "../opener.js";
import type { Studio } from "../studio.js";
import { AgentsPanel } from "./agents-panel.js";
import { ExportPanel } from "./export-panel.js";
import { Button, FilesButton } from "./fields.js";
import { Inspector } from "./inspector.js";
import { MapPanel } from "./map-panel.js";
import { Messages } from "./messages.js";
import { PaintPanel } from "./paint-panel.js";
import { PathsPanel } from "./paths-panel.js";
import { PlacePanel } from "./place-panel.js";
import { Stage } from "./stage.js";
import { TextDock } from "./text-dock.js";
import { TreesPanel } from "./trees-panel.js";

const PANELS = {
  Map: MapPanel,
  Paths: PathsPanel,
  Place: PlacePanel,
  Paint: PaintPanel,
  Agents: AgentsPanel,
  Trees: TreesPanel,
  Export: ExportPanel,
};

export function App({ opener }: { opener: Opener }) {
  useSyncExternalStore(notices.subscribe, notices.getVersion);
  const { studio, replay } = opener;
  if (!studio)
    return (
      <p role="status" className="splash">
        {notices.current?.text ?? "Baking the map…"}
      </p>
    );
  const [Panel, { id }] = [PANELS[desk.tab], studio.sync.store];
  return (
    <>
      <TopBar studio={studio} opener={opener} />
      <div className="side" inert={replay !== null}>
        <nav aria-label="Steps">
          {(Object.keys(PANELS) as Tab[]).map((tab) => (
            <Button key={tab} isPressed={tab === desk.tab} repeats act={() => openTab(tab)}>
              {tab}
            </Button>
          ))}
        </nav>
        <aside aria-label={desk.tab} tabIndex={-1}>
          <Panel key={id} studio={studio} opener={opener} />
        </aside>
      </div>
      <main inert={replay !== null}>
        <Stage key={studio.serial} studio={studio} />
        {desk.tab === "Trees" && <TextDock key={id} studio={studio} />}
        <Messages studio={studio} />
      </main>
      {desk.tab !== "Trees" && selectedTable(studio) && (
        <Inspector key={`${desk.selected!.list} ${desk.selected!.index}`} studio={studio} thing={desk.selected!} />
      )}
      {replay && (
        <section className="replay" aria-label="Recording">
          <header className="line">
            <h2>{replay.name}</h2>
            <Button act={() => (opener.replay = null)}>Back to the project</Button>
          </header>
          <iframe
            key={replay.page.length + replay.name}
            title="Replay"
            sandbox="allow-scripts"
            src="replay.html"
            onLoad={({ currentTarget }) => {
              // Writing the page makes it load again.
              if (!currentTarget.dataset.isSent) currentTarget.contentWindow!.postMessage(replay.page, "*");
              currentTarget.dataset.isSent = "yes";
            }}
          />
        </section>
      )}
    </>
  );
}

function TopBar({ studio, opener }: { studio: Studio; opener: Opener }) {
  const [{ sync, history }, { served, projects }] = [studio, opener];
  const state = sync.isSaved ? "Saved" : sync.failure ? "Not saved" : "Saving…";
  const where = sync.store.place === "folder" ? "in its folder" : "in this browser";
  const isNamesake = (name: string): boolean => projects.filter((other) => other.name === name).length > 1;
  return (
    <header className="top">
      <h1>
        Wayfolk <span>studio</span>
      </h1>
      <FilesButton
        title="A level, a project's zip, a tree or a recording. You can also drop it on the page"
        take={(files) => opener.openFiles(files)}
      >
        Open…
      </FilesButton>
      <Button act={() => opener.openDemo()}>Demo</Button>
      <select
        className="file"
        aria-label="Project"
        value={sync.store.id}
        onChange={({ target }) => notices.attempt(() => opener.openById(target.value))}
      >
        {served?.scenario && <option value={served.id}>{served.name}/</option>}
        {projects.map(({ id, name, changedAt }) => (
          <option key={id} value={id}>
            {isNamesake(name) ? `${name} (${new Date(changedAt).toLocaleString()})` : name}
          </option>
        ))}
      </select>
      <span className={state === "Not saved" ? "saving fault" : "saving note"}>
        <output>{state}</output> {where}
        {studio.unapplied.length > 0 && (
          <span title={studio.unapplied.join(", ")}> · {studio.unapplied.length} not applied</span>
        )}
      </span>
      <Button title="Ctrl+Z" repeats isOff={!history.can("undo")} act={() => studio.travel("undo")}>
        Undo
      </Button>
      <Button title="Ctrl+Shift+Z" repeats isOff={!history.can("redo")} act={() => studio.travel("redo")}>
        Redo
      </Button>
    </header>
  );
}
