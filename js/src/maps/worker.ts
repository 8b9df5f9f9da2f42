// A worker that serves one request. Its code is text, so no bundler has a file to find.

/** A question is the progress of a bake, whose two numbers are its last four words but the tags. It answers true. */
const SERVE = `async ({ module, request }, post) => {
  const words = (address) => {
    const { buffer } = exports.memory;
    return new Float64Array(buffer, address >>> 0, new Float64Array(buffer, address >>> 0, 1)[0]);
  };
  const deliver = (bytes) => {
    const address = exports.inbox(bytes.length / 8) >>> 0;
    if (address === 0) throw new RangeError("WebAssembly has run out of memory");
    new Uint8Array(exports.memory.buffer).set(bytes, address);
  };
  const question = (address) => {
    const [, done, , total] = words(address).slice(-4);
    post([done, total]);
    deliver(new Uint8Array(Float64Array.of(2).buffer));
  };
  const { exports } = await WebAssembly.instantiate(module, { wayfolk: { question, quick_question: () => NaN } });
  deliver(request);
  post(words(exports.request()).slice());
}`;

const IN_BROWSER = `onmessage = ({ data }) => (${SERVE})(data, (message) => postMessage(message)).catch(reportError);`;
const IN_NODE = `import("node:worker_threads").then(({ parentPort, workerData }) =>
  (${SERVE})(workerData, (message) => parentPort.postMessage(message)));`;

interface NodeWorker {
  on(event: string, listener: (value: never) => void): NodeWorker;
  terminate(): unknown;
}

interface NodeGlobals {
  process?: { getBuiltinModule?(name: string): { Worker: new (code: string, options: object) => NodeWorker } };
}

export function startWorker(
  job: { module: object; request: Uint8Array<ArrayBuffer> },
  receive: (message: number[] | Float64Array) => void,
  fail: (error: unknown) => void,
): { terminate(): unknown } {
  const transferList = [job.request.buffer];
  if (typeof Worker === "function") {
    const url = URL.createObjectURL(new Blob([IN_BROWSER], { type: "text/javascript" }));
    const worker = new Worker(url);
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = ({ message }) =>
      fail(new Error(message ?? "the worker did not start; the page must allow `worker-src blob:`"));
    worker.postMessage(job, transferList);
    return { terminate: () => [worker.terminate(), URL.revokeObjectURL(url)] };
  }
  const threads = (globalThis as NodeGlobals).process?.getBuiltinModule?.("node:worker_threads");
  if (!threads) throw new Error("this platform has no workers; use `bake`");
  return new threads.Worker(IN_NODE, { eval: true, workerData: job, transferList })
    .on("message", receive)
    .on("error", fail);
}
