import type { ControllerInfo, ControllerStatus } from 'blockrig';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';

import {
  type DiagramEdge,
  type DiagramNode,
  type Layout,
  NODE_HEIGHT,
  isTooLarge,
  layOut,
} from './diagram-layout.js';

/** A diagram that would be smaller than this scrolls. */
const MIN_SCALE = 0.65;
const MAX_SCALE = 1.15;

/** In the order in which they are painted. */
const EDGE_LOOKS = ['faint', 'out', 'holds', 'fading'] as const;
type EdgeLook = (typeof EDGE_LOOKS)[number];

interface Props {
  info: ControllerInfo;
  status: ControllerStatus | undefined;
  /** The state whose ways out stand out. */
  focus: number;
  onFocus: (state: number) => void;
}

/** A ref for an element, and the size of that with its scroll bars. */
function useRoom(): [RefObject<HTMLDivElement | null>, { width: number; height: number }] {
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setRoom(entry.target.getBoundingClientRect()));
    if (box.current) observer.observe(box.current, { box: 'border-box' });
    return () => observer.disconnect();
  }, []);
  return [box, room];
}

/** A controller's states and transitions, with the current state and any fade. */
export function Diagram({ info, status, focus, onFocus }: Props): VNode {
  const only = useMemo(() => isTooLarge(info), [info]) ? focus : undefined;
  const [across, down] = useMemo(
    () => [layOut(info, 'LR', only), layOut(info, 'TB', only)] as const,
    [info, only],
  );
  const [box, room] = useRoom();
  const scaleOf = ({ width, height }: Layout): number =>
    Math.min(1, room.width / width, room.height / height);
  const { width, height, nodes, edges } = scaleOf(down) > scaleOf(across) ? down : across;

  const lookOf = ({ from, to }: DiagramEdge): EdgeLook => {
    if (from === status?.fadingOut?.state && to === status.state) return 'fading';
    if (from !== focus) return 'faint';
    const holds = info.states[from]?.transitions.some(
      ({ target }, index) => target === to && status?.conditions[from]?.[index]?.holds,
    );
    return holds ? 'holds' : 'out';
  };
  const weightOf = ({ state }: DiagramNode): number => {
    const leaving = status?.fadingOut?.weight ?? 0;
    return state === status?.state ? 1 - leaving : state === status?.fadingOut?.state ? leaving : 0;
  };

  return (
    <div ref={box} class="diagram scroll">
      <svg
        viewBox={`0 0 ${width} ${height}`}
        role="group"
        aria-label="States"
        style={{
          minWidth: `${width * MIN_SCALE}px`,
          minHeight: `${height * MIN_SCALE}px`,
          maxWidth: `${width * MAX_SCALE}px`,
        }}
      >
        {EDGE_LOOKS.map((look) => (
          <g key={look} class={`edges ${look}`} marker-end={`url(#arrow-${look})`}>
            <marker
              id={`arrow-${look}`}
              viewBox="0 0 8 8"
              refX="7"
              refY="4"
              markerWidth="8"
              markerHeight="8"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <polygon points="0,0.5 8,4 0,7.5" />
            </marker>
            {edges
              .filter((edge) => lookOf(edge) === look)
              .map(({ from, to, path }) => (
                <path key={`${from} ${to}`} d={path} />
              ))}
          </g>
        ))}
        {nodes.map((node) => (
          <g
            key={node.state}
            class="state"
            role="button"
            tabindex={0}
            aria-label={info.states[node.state]?.name}
            aria-current={node.state === status?.state}
            aria-pressed={node.state === focus}
            transform={`translate(${node.x - node.width / 2} ${node.y - NODE_HEIGHT / 2})`}
            onClick={() => onFocus(node.state)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter' && event.key !== ' ') return;
              event.preventDefault();
              onFocus(node.state);
            }}
          >
            <rect class="box" width={node.width} height={NODE_HEIGHT} rx="7" />
            <rect
              class="weight"
              width={node.width * Math.min(1, Math.max(0, weightOf(node)))}
              height={NODE_HEIGHT}
              rx="7"
            />
            <text x={node.width / 2} y={NODE_HEIGHT / 2}>
              {node.label}
            </text>
          </g>
        ))}
      </svg>
      {only !== undefined && (
        <p class="tip">It has {info.states.length} states, so only the ways out of one are drawn.</p>
      )}
    </div>
  );
}
