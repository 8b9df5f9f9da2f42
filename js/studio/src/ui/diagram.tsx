// A tree as a diagram, with its arguments and guards. It lights up as the tree runs.

import type { DiagramNode } from "wayfolk/tools/slim";
import { counted } from "./words.js";

const MOST_NODES = 400;
const SIGNS: Record<string, string | undefined> = {
  sequence: "→",
  selector: "?",
  parallel: "⇉",
  race: "⇉",
  all: "⇉",
  repeat: "↻",
  retry: "↻",
  loop: "↻",
};

export function Diagram({ nodes }: { nodes: DiagramNode[] }) {
  const children = nodes.slice(0, MOST_NODES).map((): number[] => []);
  children.forEach((_, at) => nodes[at].parent !== null && children[nodes[at].parent].push(at));
  const branchOf = (at: number) => {
    const { kind, label, hooks, branch, status, reason } = nodes[at];
    return (
      <li key={at} className={status}>
        <div className={`node ${kind}`}>
          {branch !== null && <b>{branch} </b>}
          {SIGNS[kind]} {label} {status !== "ready" && <small>{status}</small>}
          {hooks.map((hook) => (
            <i key={hook} className={/^(while|until) /.test(hook) ? "guard" : undefined}>
              {hook}
            </i>
          ))}
          {reason && <span className="fault">{reason}</span>}
        </div>
        {children[at].length > 0 && <ul>{children[at].map(branchOf)}</ul>}
      </li>
    );
  };
  // Every tree has a root, so that is left out unless it has hooks.
  return (
    <>
      <ul className="diagram">{nodes.length > 0 && (nodes[0].hooks.length > 0 ? [0] : children[0]).map(branchOf)}</ul>
      {nodes.length > MOST_NODES && <p className="note">And {counted(nodes.length - MOST_NODES, "more node")}.</p>}
    </>
  );
}
