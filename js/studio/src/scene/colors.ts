// The colours that the scene and the panels share. Those of what is on the map come with the library's drawing.

export const COLORS = {
  sky: "#dfe7ee",
  level: "#c9c4b8",
  walkable: "#1fa6dc",
  outline: "#0b4560",
  path: "#ff6a00",
  cursor: "#14202b",
  good: "#2c9c4a",
  bad: "#d92d20",
};

/** By the name of an object of `toLevel`. */
export const GRID_COLORS = new Map(
  Object.entries({ floor: "#c4cfb4", cheap: "#dcc9a0", costly: "#7fa387", wall: "#9aa0aa" }),
);

/** Neighbours differ most. */
const LABELS = [
  "#1fa6dc",
  "#d99a1c",
  "#e8589d",
  "#5da32b",
  "#8e44d6",
  "#ff7a1a",
  "#0f9d8a",
  "#e0312f",
  "#2f5fe0",
  "#7a5a44",
];

/** Of an island or a region. */
export const labelColor = (label: number): string => LABELS[label % LABELS.length];

export const cssColor = (color: number): string => `#${color.toString(16).padStart(6, "0")}`;
