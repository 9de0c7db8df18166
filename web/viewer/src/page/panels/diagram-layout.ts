import { graphlib, layout } from '@dagrejs/dagre';
import type { ControllerInfo } from 'blockrig';

/** Beyond these a diagram is slow to lay out and cannot be read, so only one state's ways out are drawn. */
const MAX_STATES = 40;
const MAX_EDGES = 100;
const MAX_LABEL = 26;
const CHARACTER_WIDTH = 7.2;
export const NODE_HEIGHT = 28;

interface Point {
  x: number;
  y: number;
}

export interface DiagramNode extends Point {
  state: number;
  label: string;
  width: number;
}

/** All the transitions from one state to another share an edge. */
export interface DiagramEdge {
  from: number;
  to: number;
  path: string;
}

export interface Layout {
  width: number;
  height: number;
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

function targetsOf({ states }: ControllerInfo, from: number): number[] {
  return [...new Set(states[from]?.transitions.map(({ target }) => target))].filter((to) => to !== from);
}

export function isTooLarge(info: ControllerInfo): boolean {
  return (
    info.states.length > MAX_STATES ||
    info.states.flatMap((_, from) => targetsOf(info, from)).length > MAX_EDGES
  );
}

/** Lays out all of a controller, or else only one state and where that leads. */
export function layOut(info: ControllerInfo, direction: 'LR' | 'TB', only?: number): Layout {
  const origins = only === undefined ? [...new Set([info.initialState, ...info.states.keys()])] : [only];
  const pairs = origins.flatMap((from) =>
    targetsOf(info, from)
      .slice(0, MAX_STATES)
      .map((to) => ({ from, to })),
  );
  const graph = new graphlib.Graph().setGraph({
    rankdir: direction,
    nodesep: 12,
    edgesep: 10,
    ranksep: direction === 'LR' ? 38 : 24,
    marginx: 14,
    marginy: 14,
  });

  const nodes = [...new Set([...origins, ...pairs.map(({ to }) => to)])].map((state): DiagramNode => {
    const name = info.states[state]?.name ?? '';
    const label = name.length > MAX_LABEL ? `${name.slice(0, MAX_LABEL - 1)}…` : name;
    const node = {
      state,
      label,
      width: Math.max(52, label.length * CHARACTER_WIDTH + 22),
      height: NODE_HEIGHT,
      x: 0,
      y: 0,
    };
    // The prefix keeps the order of insertion, in which the initial state is first.
    graph.setNode(`s${state}`, node);
    return node;
  });
  const routes = pairs.map((pair) => {
    const route = { ...pair, points: new Array<Point>() };
    graph.setEdge(`s${pair.from}`, `s${pair.to}`, route);
    return route;
  });
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes,
    edges: routes.map(({ from, to, points }) => ({ from, to, path: smoothPath(points) })),
  };
}

/** A curve from the first point to the last, which the others pull towards themselves. */
function smoothPath(points: readonly Point[]): string {
  const commands = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x},${y}`;
    if (!next) return points.length === 2 ? `L${x},${y}` : '';
    return index === points.length - 2
      ? `Q${x},${y} ${next.x},${next.y}`
      : `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return commands.join('');
}
