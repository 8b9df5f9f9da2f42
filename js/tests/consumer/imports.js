import * as wayfolk from "wayfolk";
import * as behavior from "wayfolk/behavior";
import * as runtime from "wayfolk/navmesh";
import { play } from "./game.js";

export const result = play(wayfolk, runtime, behavior);
