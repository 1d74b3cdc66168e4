import dagre from "@dagrejs/dagre";
import { useMediaQuery } from "@mantine/hooks";
import { useId } from "react";
import { useUrlState } from "@/ui/useUrlState";
import { isWithin } from "../editor/binding";
import { anyOpen, type Board, statusName, transitionName } from "./board";
import classes from "./Diagram.module.css";

interface Point {
  x: number;
  y: number;
}
type Box = Point & { width: number; height: number };

const cut = (text: string) => (text.length > 24 ? `${text.slice(0, 23)}…` : text);

/** A curve that starts and ends at the outer points, and bends towards the others. */
function curveOf([first, ...rest]: Point[]) {
  const bends = rest.slice(0, -1).map((point, place, all) => {
    const next = rest[place + 1] ?? point;
    const end = place === all.length - 1 ? next : { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
    return `Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  return `M${first?.x} ${first?.y}${bends.join("")}`;
}

function arrange(board: Board, downwards: boolean) {
  const { Statuses = [], Transitions = [] } = board;
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: downwards ? "TB" : "LR", nodesep: 24, edgesep: 24, ranksep: 48, marginx: 12, marginy: 12 });
  const nodes = [
    ...Statuses.map(({ Key, Kind = "Active" }, place) => ({ key: Key, kind: Kind as string, path: `Statuses[${place}]` })),
    ...(Transitions.some(({ From }) => From === anyOpen) ? [{ key: anyOpen, kind: "Any", path: "" }] : []),
  ].map((node) => ({ ...node, text: cut(statusName(board, node.key)) }));
  for (const { key, text } of nodes) graph.setNode(key, { width: text.length * 7 + 44, height: 34 });
  const edges = Transitions.map((transition, place) => ({
    ...transition,
    text: cut(transitionName(transition)),
    path: `Transitions[${place}]`,
  })).filter(({ From, To }) => From !== To && graph.hasNode(From) && graph.hasNode(To));
  for (const { From, To, text, path } of edges) graph.setEdge(From, To, { width: text.length * 6.5 + 12, height: 20, labelpos: "c" }, path);
  dagre.layout(graph);
  const { width, height } = graph.graph() as Box;
  return {
    width,
    height,
    nodes: nodes.map((node) => ({ ...node, box: graph.node(node.key) as Box })),
    edges: edges.map((edge) => ({ ...edge, box: graph.edge(edge.From, edge.To, edge.path) as Box & { points: Point[] } })),
  };
}

const rectOf = ({ x, y, width, height }: Box) => ({ x: x - width / 2, y: y - height / 2, width, height });

/** A board's statuses and transitions. A click on one opens its row, which the keyboard reaches in the lists below. */
export function Diagram({ board }: { board: Board }) {
  const arrow = useId();
  const [opened, open] = useUrlState("open", "");
  const downwards = useMediaQuery("(max-width: 48em)", false, { getInitialValueInEffect: false });
  if (!board.Statuses?.length) return null;
  const { width, height, nodes, edges } = arrange(board, downwards);
  const linked = (path: string) => (path ? { "data-open": isWithin(opened, path), onClick: () => open(path) } : {});
  const described = edges.map(({ From, To }) => `${statusName(board, From)} to ${statusName(board, To)}`).join("; ");
  return (
    <figure className={classes.diagram} aria-label={`Diagram of the transitions: ${described || "none"}`}>
      <svg aria-hidden viewBox={`0 0 ${width} ${height}`} style={{ width, minWidth: width * 0.6 }}>
        <marker id={arrow} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto">
          <path d="M0 0L8 4L0 8z" />
        </marker>
        {edges.map(({ path, text, box, Roles }) => (
          <g key={path} className={classes.edge} data-restricted={Boolean(Roles?.length)} {...linked(path)}>
            <path d={curveOf(box.points)} markerEnd={`url(#${arrow})`} />
            <rect {...rectOf(box)} rx={4} />
            <text x={box.x} y={box.y}>
              {text}
            </text>
          </g>
        ))}
        {nodes.map(({ key, kind, path, text, box }) => (
          <g key={key} className={classes.node} data-kind={kind} {...linked(path)}>
            <rect {...rectOf(box)} rx={8} />
            <circle cx={box.x - box.width / 2 + 15} cy={box.y} r={4} />
            <text x={box.x + 7} y={box.y}>
              {text}
            </text>
          </g>
        ))}
      </svg>
      {edges.some(({ Roles }) => Roles?.length) && <figcaption>A dashed arrow is only for some roles.</figcaption>}
    </figure>
  );
}
