export * from "../react/walker.js";
export * from "./wayfolk.js";
