// The selected thing: an agent's mind, or the numbers of anything else.

import { type Actor, diagramOf, why } from "wayfolk/tools/slim";
import { remove, selectedActor } from "../actions.js";
import { desk, select } from "../desk.js";
import { distance } from "../maps/queries.js";
import { type Thing, nameOf } from "../project/document.js";
import { cssColor } from "../scene/colors.js";
import type { Studio } from "../studio.js";
import { Diagram } from "./diagram.js";
import { Button, Section, Swatch } from "./fields.js";
import { ThingFields, changeText } from "./thing-fields.js";
import { clockText, counted, pointText, rounded, valueText } from "./words.js";

export function Inspector({ studio, thing }: { studio: Studio; thing: Thing }) {
  const [{ doc, run }, actor] = [studio, selectedActor(studio)];
  const members = run.actors.filter(({ group }) => group === actor?.group).length;
  return (
    <aside className="inspector" aria-label={actor ? "Selected agent" : "Selected thing"} tabIndex={-1}>
      <header className="line">
        {actor && <Swatch color={cssColor(actor.color)} />}
        <h2>{actor?.name ?? (thing.list === "change" ? changeText(doc.change[thing.index]) : nameOf(doc, thing))}</h2>
        {members > 1 && (
          <Button repeats act={() => select(thing, (desk.member + 1) % members)}>
            Next
          </Button>
        )}
        {!actor && <Button act={() => remove(studio, thing)}>Delete</Button>}
        <Button look="quiet" label="Deselect" act={() => select(null)}>
          ✕
        </Button>
      </header>
      {actor ? <Mind studio={studio} actor={actor} /> : <ThingFields studio={studio} thing={thing} />}
    </aside>
  );
}

function Mind({ studio: { run }, actor: { agent } }: { studio: Studio; actor: Actor }) {
  const { sentence, isStuck, goal, branches } = why(agent);
  const [{ position, route }, nodes, history, entries] = [
    agent,
    diagramOf(agent),
    run.historyOf(agent),
    Object.entries(agent.blackboard),
  ];
  const length = route.reduce((sum, corner, at) => sum + distance(route[at - 1] ?? position, corner), 0);
  const facts = {
    At: pointText(position),
    Goal: goal ? pointText(goal) : "none",
    Route:
      route.length > 0
        ? `${rounded(length)} units left, ${route.length > 1 ? counted(route.length - 1, "turn") : "straight"}`
        : "none",
    ...(branches.length > 0 && { Branch: branches.join(" › ") }),
    Sees: agent.seesTarget ? valueText(agent.lastSeen?.source ?? "its target", run.actors) : "nobody",
  };
  const log = (title: string, isTransition: boolean) => {
    const own = history.filter((entry) => entry.isTransition === isTransition).reverse();
    return (
      own.length > 0 && (
        <Section title={title}>
          <ul className="log">
            {own.map(({ time, text }, at) => (
              <li key={at}>
                <time>{clockText(time)}</time> {text}
              </li>
            ))}
          </ul>
        </Section>
      )
    );
  };
  const rows = (pairs: [string, string][]) =>
    pairs.flatMap(([name, value]) => [<dt key={`name ${name}`}>{name}</dt>, <dd key={`value ${name}`}>{value}</dd>]);
  return (
    <>
      <p aria-label="What it does" className={isStuck ? "why stuck" : "why"}>
        {sentence}
      </p>
      <dl aria-label="Status">{rows(Object.entries(facts))}</dl>
      {nodes.length > 0 && (
        <Section title="Live tree">
          <Diagram nodes={nodes} />
        </Section>
      )}
      {log("Events", false)}
      {log("Recent transitions", true)}
      <Section title="Blackboard">
        {entries.length === 0 && <p className="note">Empty.</p>}
        <dl>{rows(entries.map(([name, value]) => [name, valueText(value, run.actors)]))}</dl>
      </Section>
    </>
  );
}
