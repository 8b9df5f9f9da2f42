// Starts the studio, and listens for what the whole page takes: dropped files, undo and redo.

import { createRoot } from "react-dom/client";
import { loadLibrary } from "./maps/jobs.js";
import { notices } from "./notices.js";
import { Opener } from "./opener.js";
import { readFiles } from "./project/files.js";
import { App } from "./ui/app.js";
import "./ui/style.css";

const opener = new Opener();
createRoot(document.getElementById("studio")!).render(<App opener={opener} />);
loadLibrary()
  .then(() => opener.start())
  .catch(notices.fail);

const showDrop = (isOver: boolean): boolean => document.body.classList.toggle("dropping", isOver);
addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  showDrop(true);
});
addEventListener("dragleave", ({ relatedTarget }) =>
  showDrop(relatedTarget !== null && document.body.classList.contains("dropping")),
);
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  showDrop(false);
  if (files.length === 0) return;
  event.preventDefault();
  if (opener.studio) notices.attempt(async () => opener.openFiles(await readFiles(files)));
});

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  // Text has an undo of its own.
  const isInText = (event.target as Element).matches("textarea, input:not([type]), [contenteditable]");
  if (!(event.ctrlKey || event.metaKey) || isInText || (key !== "z" && key !== "y")) return;
  event.preventDefault();
  notices.attempt(() => opener.studio?.travel(key === "y" || event.shiftKey ? "redo" : "undo"));
});

addEventListener("beforeunload", (event) => opener.studio?.sync.isSaved === false && event.preventDefault());
addEventListener("focus", () => void opener.listProjects().catch(notices.fail));
