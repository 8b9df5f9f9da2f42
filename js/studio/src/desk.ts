// What the user has in hand: the tool, its options, the selection and the view. None of it is part of the project.

import type { BakeStage, Explanation, Link, Vec3 } from "wayfolk/tools/slim";
import { notices } from "./notices.js";
import type { Thing } from "./project/document.js";

export type Tab = "Map" | "Paths" | "Place" | "Paint" | "Agents" | "Trees" | "Export";
export type OrderTool = "goTo" | "patrol" | "wander" | "follow" | "flee";
export type Tool =
  | "select"
  | "path"
  | "why"
  | "cylinder"
  | "box"
  | "door"
  | "link"
  | "block"
  | "unblock"
  | "paint"
  | "erase"
  | "agent"
  | "crowd"
  | OrderTool;
export type View = "level" | BakeStage | "walkable" | "islands" | "areas";

const FIRST_TOOLS: Record<Tab, Tool> = {
  Map: "select",
  Paths: "path",
  Place: "select",
  Paint: "paint",
  Agents: "select",
  Trees: "select",
  Export: "select",
};

/** What is forgotten with the map. Sizes are in world units, and start in proportion to the map's body. */
function forMap(height: number) {
  const sized = (metres: number): number => Number(((metres * height) / 1.8).toPrecision(2));
  return {
    /** The clicks so far of a tool that takes several. */
    clicks: [] as Vec3[],
    cursor: null as Vec3 | null,
    /** The cursor was put there from the keyboard, so no mouse pointer shows it. */
    isCursorDrawn: false,
    selected: null as Thing | null,
    /** Of a selected group, the one that is looked into. */
    member: 0,
    /** The file whose text is open under Trees. */
    file: null as string | null,
    view: "walkable" as View,
    /** Nothing above this height is drawn or clicked. */
    cut: Infinity,
    ends: null as [Vec3, Vec3] | null,
    /** Of the body that asks for paths. Without one it is the map's. */
    radius: undefined as number | undefined,
    answer: null as { at: Vec3; why: Explanation | null } | null,
    brush: 0,
    obstacleRadius: sized(0.6),
    boxWidth: sized(2),
    boxDepth: sized(1),
    boxHeading: 0,
    propHeight: sized(2),
    crowdSize: 50,
    crowdSpread: sized(5),
    wanderRadius: sized(6),
  };
}

export const desk = {
  tab: "Map" as Tab,
  formation: "",
  tool: "select" as Tool,
  linkKind: "jump" as Link["kind"],
  isLinkTwoWay: false,
  ...forMap(1.8),
};
export type Desk = typeof desk;

export function setDesk(change: Partial<Desk>): void {
  Object.assign(desk, change);
  notices.changed();
}

export const select = (selected: Thing | null, member = 0): void => setDesk({ selected, member, clicks: [] });
export const takeTool = (tool: Tool): void => setDesk({ tool, clicks: [] });
export const openTab = (tab: Tab): void => setDesk({ tab, tool: FIRST_TOOLS[tab], clicks: [] });
export const clearDesk = (bodyHeight: number): void =>
  void Object.assign(desk, forMap(bodyHeight), { tool: FIRST_TOOLS[desk.tab] });
