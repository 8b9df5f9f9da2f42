// Makes the small runtime's WebAssembly smaller.
//
// A module with no imports has nowhere to print a panic, so the code that words one is replaced by the trap that it
// would end in. Every check stays.

import binaryen from "binaryen";

/** @param {Uint8Array} input A module that has kept its functions' names. */
export function shrink(input) {
  const module = binaryen.readBinary(input);
  const { BulkMemory, BulkMemoryOpt, MutableGlobals, NontrappingFPToInt, SignExt } = binaryen.Features;
  module.setFeatures(BulkMemory | BulkMemoryOpt | MutableGlobals | NontrappingFPToInt | SignExt);

  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index));
  const panics = functions.map(binaryen.getFunctionInfo).filter(({ name }) => /panicking|slice_index_fail/.test(name));
  if (panics.length === 0) throw new Error("the module has no names");
  for (const { name, params, results } of panics) {
    module.removeFunction(name);
    module.addFunction(name, params, results, [], module.unreachable());
  }

  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  for (const passes of [[], [], ["gufa"], ["flatten", "rereloop"], [], []]) {
    module.runPasses(passes);
    module.optimize();
  }
  module.runPasses(["strip-debug", "strip-producers", "strip-target-features"]);
  if (!module.validate()) throw new Error("the smaller module is not valid");
  return module.emitBinary();
}
