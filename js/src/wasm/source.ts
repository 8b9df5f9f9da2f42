// WebAssembly that the host hands over.

/** The functions that the module imports. A loader passes them unchanged to `WebAssembly.instantiate`. */
export type WasmImports = Record<string, Record<string, (...numbers: number[]) => number | void>>;

/** A `WebAssembly.Instance`, or what `WebAssembly.instantiate` gives. */
export type Instantiated = { exports: object } | { instance: { exports: object }; module?: object };

/** The bytes of a `.wasm` file, a `WebAssembly.Module`, or a function that instantiates it with these imports. */
export type WasmSource =
  ArrayBuffer | ArrayBufferView | ((imports: WasmImports) => Instantiated | PromiseLike<Instantiated>) | object;

/**
 * Calls `done` with the exports and, if it is known, the module. Unless the source is a function, that is at once.
 * @internal
 */
export function instantiate(
  source: WasmSource,
  imports: WasmImports,
  done: (exports: object, module?: object) => void,
): Promise<void> {
  if (typeof source === "function") {
    return Promise.resolve(source(imports) as Instantiated).then((made) =>
      "instance" in made ? done(made.instance.exports, made.module) : done(made.exports),
    );
  }
  const module = source instanceof WebAssembly.Module ? source : new WebAssembly.Module(source as ArrayBuffer);
  done(new WebAssembly.Instance(module, imports).exports, module);
  return Promise.resolve();
}
