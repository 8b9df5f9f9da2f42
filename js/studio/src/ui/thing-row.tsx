// One thing in a panel's list.

import type { ReactNode } from "react";
import { remove } from "../actions.js";
import { desk, select } from "../desk.js";
import { type Thing, isSameThing, nameOf } from "../project/document.js";
import type { Studio } from "../studio.js";
import { Button, Swatch } from "./fields.js";

/** A list shows only its newest so many. The others can be clicked in the picture. */
export const MOST_LISTED = 200;

export function ThingRow({
  studio,
  thing,
  color,
  detail,
  children,
}: {
  studio: Studio;
  thing: Thing;
  color?: string;
  detail?: string;
  children?: ReactNode;
}) {
  const name = nameOf(studio.doc, thing);
  return (
    <li className="line">
      <Button look="row" isPressed={isSameThing(thing, desk.selected)} act={() => select(thing)}>
        {color && <Swatch color={color} />} {name} <small>{detail}</small>
      </Button>
      {children}
      <Button look="quiet" label={`Remove ${name}`} act={() => remove(studio, thing)}>
        ✕
      </Button>
    </li>
  );
}
