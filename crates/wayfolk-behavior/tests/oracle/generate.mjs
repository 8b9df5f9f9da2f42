// Writes random trees that use every node, guard, callback and kind of argument in MDSL.

/** Beside these, each call has a number of its own. */
const ARGUMENTS = [",-1.5", ",1e21", ",2.5e-7", ',"a, b"', ',"é \\"q\\" {}"', ',""', ",true", ",false", ",null", ",$mood", ",$none"];

/**
 * A tree with a named root, and a subtree to register as `Shared`.
 * @param {() => number} random
 */
export function writeTrees(random) {
  /** @type {(count: number) => number} */
  const below = (count) => Math.floor(random() * count);
  /** @type {(choices: string[]) => string} */
  const pick = (choices) => choices[below(choices.length)];
  let calls = 0;
  /** @type {(name: string) => string} */
  const call = (name) => `${name},${calls++}${below(2) ? "" : pick(ARGUMENTS)}${below(8) ? "" : pick(ARGUMENTS)}`;
  /** @type {(unit: number) => string} */
  const amount = (unit) => pick(["", `[${below(4) * unit}]`, `[${below(2) * unit},${(1 + below(3)) * unit}]`]);
  /** @type {(keyword: string, name: string, endings?: string[]) => string} */
  const maybe = (keyword, name, endings = [""]) => (below(8) ? "" : ` ${keyword}(${call(name)})${pick(endings)}`);
  const endings = ["", " then succeed", " THEN FAIL"];
  const attributes = () => {
    const all = [
      maybe("exit", "Exit"),
      maybe("until", "Rarely", endings),
      maybe("entry", "Note"),
      maybe("While", "Mostly", endings),
      maybe("step", "Note"),
    ];
    return (below(2) ? all : all.reverse()).join("");
  };

  /** @type {(depth: number, roots: string[]) => string} */
  const node = (depth, roots) => {
    if (depth === 0 || below(6) === 0) {
      if (roots.length > 0 && below(6) === 0) return `branch[${pick(roots)}]`;
      const action = `action[${call(pick(["Act", "Act", "Act", "Later"]))}]`;
      return pick([action, action, `condition[${call("Mostly")}]`, `wait${amount(150)}`]) + attributes();
    }
    if (below(3) === 0) {
      const head = pick(["flip", "succeed", "fail", `repeat${amount(1)}`, `retry${amount(1)}`]);
      return `${head}${attributes()}{${node(depth - 1, roots)}}`;
    }
    const children = Array.from({ length: 1 + below(3) }, () => node(depth - 1, roots));
    const weighted = `lotto[${children.map(() => below(4)).join()}]`;
    const head = pick(["sequence", "SELECTOR", "parallel", "race", "all", pick(["lotto", weighted])]);
    return `${head}${attributes()}{${children.join(" ")}}`;
  };
  const roots = [`root${attributes()}{${node(4, ["Other", "Shared"])}}`, `root[Other]${attributes()}{${node(1, [])}}`];
  return {
    text: (below(2) ? roots : roots.reverse()).join(" /* note */ "),
    subtree: `root${attributes()}{${node(1, ["Other"])}}`,
  };
}
