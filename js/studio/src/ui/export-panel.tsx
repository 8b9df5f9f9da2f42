import { FORMATS, exportAs } from "../exports/files.js";
import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { Button, NumberField, Section } from "./fields.js";

export function ExportPanel({ studio }: { studio: Studio }) {
  return (
    <>
      <Section title="Download">
        {FORMATS.map((format) => (
          <div className="export" key={format.label}>
            <Button
              label={`Export ${format.label}`}
              isOff={format.label === "JSON" && studio.project.built.kind === "surface"}
              act={() => notices.tell(`Downloaded ${exportAs(format, studio.project)}.`)}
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
        max={600}
        value={studio.work.seconds}
        onChange={(seconds) => studio.commit({ ...studio.work, seconds })}
      />
    </>
  );
}
