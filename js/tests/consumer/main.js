import { result } from "./imports.js";

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
window.results = Promise.all([
  result,
  new Promise((resolve, reject) => Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject })),
]);
