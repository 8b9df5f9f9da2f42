import { FORMATS, exportAs } from "../exports/files.js";
import { notices } from "../notices.js";
import { numberOr } from "../project/document.js";
import type { Studio } from "../studio.js";
import { Button, NumberField, Section } from "./fields.js";
import { clockText } from "./words.js";

export function ExportPanel({ studio }: { studio: Studio }) {
  const { run, unapplied, player } = studio;
  return (
    <>
      {unapplied.length > 0 && (
        <p className="fault">An export lacks what is not yet applied: {unapplied.join(", ")}.</p>
      )}
      <Section title="Download">
        {FORMATS.map((format) => (
          <div className="export" key={format.label}>
            <Button
              label={`Export ${format.label}`}
              isOff={format.label === "JSON" && run.ground.built.map.kind === "surface"}
              act={() => notices.tell(exportAs(format, studio))}
            >
              {format.label}
            </Button>
            <p className="note">{format.about}</p>
          </div>
        ))}
      </Section>
      <NumberField
        label="Seconds to run"
        about="For the scenario, and for the clock here"
        min={1}
        max={3600}
        value={numberOr(studio.doc.seconds, 0)}
        onChange={(value) => studio.edit({ path: ["seconds"], value })}
      />
      {!player.isPlaying && !player.isBehind && (
        <p aria-label="State hash" className="note" title="At the end of the run, wayfolk run prints the same">
          State hash at {clockText(run.tick / run.tickRate)}: {run.world.stateHash}
        </p>
      )}
    </>
  );
}
