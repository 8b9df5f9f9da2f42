// How the project's level becomes a map: the keys of its `[map]` table.

import { useState } from "react";
import { openTab, setDesk } from "../desk.js";
import { notices } from "../notices.js";
import type { Opener } from "../opener.js";
import { type Table, listOf, numberOr } from "../project/document.js";
import type { Studio } from "../studio.js";
import { Button, Choice, FilesButton, NamesField, OptionalNumberField, Section, TextField } from "./fields.js";

const USES = {
  level: "A level to bake",
  navmesh: "A ready navmesh",
  surface: "Walls and ceilings",
  grid: "A grid of cells",
};
type Use = keyof typeof USES;

interface SettingsProps {
  settings: Table;
  change(change: Table): void;
}

export function MapPanel({ studio, opener }: { studio: Studio; opener: Opener }) {
  const { doc, ground, settingsDraft, sync } = studio;
  const [settings, file, { map, warnings }] = [
    { ...doc.map, ...settingsDraft },
    String(doc.map.file ?? ""),
    ground.built,
  ];
  const change = (keys: Table): void => {
    const entries = Object.entries({ ...studio.settingsDraft, ...keys });
    studio.settingsDraft = Object.fromEntries(
      entries.filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(studio.doc.map[key])),
    );
    notices.changed();
  };
  const [isWay, isChanged] = [/\.way$/i.test(file), Object.keys(settingsDraft).length > 0];
  const isTileMap = /\.(tm[xj]|ldtk|map|txt)$/i.test(file) || (!isWay && map.kind === "grid");
  const usual: Use = isTileMap
    ? "grid"
    : map.kind === "navmesh" && !map.isBaked && ground.built.settings.file === file
      ? "navmesh"
      : "level";
  const use: Use = settings.surface ? "surface" : settings.navmesh ? "navmesh" : settings.bake ? "level" : usual;
  const uses: Use[] = isTileMap ? ["grid", "level"] : ["level", "navmesh", "surface"];
  const setUse = (use: Use): void =>
    change({
      bake: use === "level" || undefined,
      navmesh: use === "navmesh" || undefined,
      surface: use === "surface" || undefined,
    });
  const props = { settings, change };
  return (
    <>
      <Section title="Level">
        <div className="line">
          <b className="grow">{file}</b>
          <FilesButton
            title="Another level for this project. All that is on it stays"
            take={(files) => opener.replaceLevel(files)}
          >
            Replace…
          </FilesButton>
        </div>
        {warnings.map((warning) => (
          <p key={warning} className="note">
            {warning}
          </p>
        ))}
        {isWay ? (
          <p className="note">A .way file is already baked. To bake again, open its level.</p>
        ) : (
          <Choice label="Use as" value={use} options={uses.map((use) => [use, USES[use]])} onChange={setUse} />
        )}
        {!isWay && !isTileMap && (
          <Choice
            label="Up axis"
            value={String(settings.up ?? "y")}
            options={[
              ["y", "Y"],
              ["z", "Z"],
            ]}
            onChange={(up) => change({ up })}
          />
        )}
        {!isWay && (
          <NumberSetting
            {...props}
            name="scale"
            label={isTileMap ? "Tile size" : "Scale"}
            about="What the file's lengths are multiplied by: 0.01 for centimetres"
            placeholder="1"
            min={1e-6}
          />
        )}
        {isTileMap && <TileMapSettings {...props} name={file} />}
      </Section>
      {!isWay && use === "level" && (
        <Section title="Who walks here">
          <NumberSetting
            {...props}
            name="radius"
            label="Radius"
            about="The distance that characters keep from walls"
            placeholder="0.4 m"
            min={0}
          />
          <NumberSetting
            {...props}
            name="height"
            label="Height"
            about="The headroom that they need"
            placeholder="1.8 m"
          />
          {!isTileMap && (
            <>
              <NumberSetting {...props} name="climb" label="Highest step" placeholder="0.4 m" min={0} />
              <NumberSetting {...props} name="slope" label="Steepest slope, °" placeholder="45" min={0} max={89.9} />
              <NumberSetting
                {...props}
                name="cell"
                label="Cell size"
                about="Smaller is more exact, and slower"
                placeholder="half the radius"
              />
            </>
          )}
        </Section>
      )}
      {use === "level" && map.isBaked && (
        <Objects {...props} names={[...new Set(map.level.map(({ name }) => name))].filter(Boolean)} />
      )}
      {isChanged && (
        <p role="status" className="fault">
          Not applied yet. The map has{" "}
          {Object.keys(settingsDraft)
            .map((key) => `${key} = ${JSON.stringify(ground.built.settings[key]) ?? "the default"}`)
            .join(", ")}
          .
        </p>
      )}
      <div className="buttons">
        {(!isWay || studio.fault) && (
          <Button look="main" act={() => studio.applySettings()}>
            {use === "level" ? "Bake" : "Load"}
          </Button>
        )}
        {isChanged && <Button act={() => (studio.settingsDraft = {})}>Revert</Button>}
      </div>
      <Section title="Project">
        <p className="note">
          {sync.store.place === "folder"
            ? "It is saved to its folder as you work, and follows what changes there."
            : "This browser keeps it. To keep it in git, export the scenario, and open its folder with: npx wayfolk studio FOLDER"}
        </p>
        <div className="buttons">
          <Button act={() => (openTab("Trees"), setDesk({ file: sync.scenario }))}>Edit as text</Button>
          {sync.store.place === "browser" && (
            <Button
              act={() =>
                notices.tell(`Delete "${studio.name}" from this browser? That cannot be undone.`, {
                  label: "Delete it",
                  act: () => opener.deleteProject(),
                })
              }
            >
              Delete project…
            </Button>
          )}
        </div>
      </Section>
    </>
  );
}

function NumberSetting({
  settings,
  change,
  name,
  ...field
}: SettingsProps & { name: string; label: string; about?: string; placeholder: string; min?: number; max?: number }) {
  // Of several radii, the first is the map's own.
  const [first, ...others] = listOf(settings[name]);
  return (
    <OptionalNumberField
      {...field}
      value={numberOr(first, null)}
      onChange={(value) =>
        change({ [name]: value !== null && others.length > 0 ? [value, ...others] : (value ?? undefined) })
      }
    />
  );
}

const orNothing = <T,>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

function TileMapSettings({ name, settings, change }: SettingsProps & { name: string }) {
  const text = (key: string) => ({
    value: String(settings[key] ?? ""),
    onChange: (text: string) => change({ [key]: text.trim() || undefined }),
  });
  const setTiles = (ids: string[]): void => {
    if (!ids.every((id) => /^\d+$/.test(id))) throw new Error("Give whole numbers, with commas between them.");
    change({ walkable: orNothing(ids.map(Number)) });
  };
  if (/\.(map|txt)$/i.test(name)) return null;
  return (
    <>
      <NamesField
        label="Wall layers"
        placeholder="found by name"
        value={listOf(settings.layer).map(String)}
        onChange={(layers) => change({ layer: orNothing(layers) })}
      />
      {!/\.ldtk$/i.test(name) && (
        <>
          <TextField label="Wall property" about="Tiles with this property are walls" {...text("property")} />
          <NamesField label="Walkable tile ids" value={listOf(settings.walkable).map(String)} onChange={setTiles} />
        </>
      )}
      {!/\.tm[xj]$/i.test(name) && <TextField label="Level or world" placeholder="the first world" {...text("part")} />}
    </>
  );
}

function Objects({ names, settings, change }: SettingsProps & { names: string[] }) {
  const [chosen, choose] = useState("");
  const name = names.includes(chosen) ? chosen : names[0];
  const [areas, unwalkable] = [listOf(settings.area) as [string, number][], listOf(settings.unwalkable)];
  const areaOf = (name: string): number | null =>
    unwalkable.includes(name) ? null : (areas.findLast(([own]) => own === name)?.[1] ?? 0);
  const describe = (area: number | null): string =>
    area === null ? "unwalkable" : area === 0 ? "plain ground" : `area ${area}`;
  const treat = (text: string): void =>
    change({
      area: orNothing([...areas.filter(([own]) => own !== name), ...(Number(text) > 0 ? [[name, Number(text)]] : [])]),
      unwalkable: orNothing([...unwalkable.filter((own) => own !== name), ...(text === "null" ? [name] : [])]),
    });
  if (names.length === 0) return null;
  return (
    <Section title="Objects">
      <Choice
        label="Object"
        value={name}
        options={names.map((own) => [own, areaOf(own) === 0 ? own : `${own}: ${describe(areaOf(own))}`])}
        onChange={choose}
      />
      <Choice
        label="Counts as"
        value={String(areaOf(name))}
        options={[...new Set([0, null, 1, 2, 3, 4, 5, 6, 7, areaOf(name)])].map((area) => [
          String(area),
          describe(area),
        ])}
        onChange={treat}
      />
    </Section>
  );
}
