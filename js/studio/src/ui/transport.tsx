// Play, pause, step and rewind.

import { notices } from "../notices.js";
import type { Studio } from "../studio.js";
import { Button } from "./fields.js";
import { Timeline } from "./timeline.js";
import { clockText } from "./words.js";

const ICONS = {
  start: "M3 3h2v10H3zM14 3v10L6 8z",
  back: "M11 3h2v10h-2zM9.5 3v10l-7-5z",
  step: "M3 3h2v10H3zM6.5 3v10l7-5z",
  play: "M4 2.5v11L13.5 8z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
};

const icon = (name: keyof typeof ICONS) => (
  <svg viewBox="0 0 16 16" aria-hidden>
    <path d={ICONS[name]} />
  </svg>
);

export function Transport({ studio }: { studio: Studio }) {
  const { player } = studio;
  const { isPlaying, run } = player;
  return (
    <>
      <Button label="Rewind to the start" repeats act={() => player.nudge(-Infinity)}>
        {icon("start")}
      </Button>
      <Button label="Step back" repeats act={() => player.nudge(-1)}>
        {icon("back")}
      </Button>
      <Button look="main" repeats act={() => player.toggle()}>
        {icon(isPlaying ? "pause" : "play")}
        {isPlaying ? "Pause" : "Play"}
      </Button>
      <Button label="Step" repeats act={() => player.nudge(1)}>
        {icon("step")}
      </Button>
      <Timeline studio={studio} />
      <span role="timer">{clockText(run.tick / run.tickRate)}</span>
      <select
        aria-label="Playback speed"
        value={player.speed}
        onChange={(event) => notices.attempt(() => (player.speed = Number(event.target.value)))}
      >
        {[0.25, 1, 4].map((speed) => (
          <option key={speed} value={speed}>
            {speed}×
          </option>
        ))}
      </select>
    </>
  );
}
