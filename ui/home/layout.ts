// Lays flows out as four columns of nodes, with a link wherever a flow steps from one to the next.
import Ellipsis from "@lucide/svelte/icons/ellipsis";
import FileText from "@lucide/svelte/icons/file-text";
import PenLine from "@lucide/svelte/icons/pen-line";
import Send from "@lucide/svelte/icons/send";
import Text from "@lucide/svelte/icons/type";
import { classLook } from "../lib/classes";
import { number } from "../lib/format";
import type { Flow } from "../lib/generated/host";
import type { Icon } from "../lib/icon";
import { PARTY_ICONS } from "../shell/parties";

/** A source, class, recipient or destination. */
export interface Stop {
  id: string;
  label: string;
  icon: Icon;
  /** `faint` stands for the absence of a source or class, or for the rest of a long column. */
  tone: "plain" | "faint" | "sensitive";
}

export interface Node extends Stop {
  column: Column;
  top: number;
  flows: Flow[];
}

export interface Link {
  id: string;
  label: string;
  from: Node;
  to: Node;
  flows: Flow[];
  sensitive: boolean;
  /** Nothing went this way: every request was stopped. */
  stopped: boolean;
  width: number;
  path: string;
}

export interface Layout {
  nodes: Node[];
  links: Link[];
  height: number;
}

/** `left` and `width` are in per cent of the picture. `room` is in nodes: no built-in class is ever folded away. */
export interface Column {
  title: string;
  left: number;
  width: number;
  room: number;
}

export const COLUMNS: Column[] = [
  { title: "Source", left: 0, width: 19, room: 8 },
  { title: "Class", left: 27, width: 18, room: 12 },
  { title: "Recipient", left: 54, width: 15, room: 8 },
  { title: "Destination", left: 77, width: 23, room: 8 },
];
/** In pixels. */
export const NODE_HEIGHT = 30;
const ROW_STEP = 38;

export function isSensitive(flow: Flow): boolean {
  return flow.class !== null && classLook(flow.class).sensitive;
}

/** The stops of a flow, from left to right. One without a destination ends at its recipient. */
export function stopsOf({ source, class: name, recipient, destination, otherDestinations }: Flow): Stop[] {
  const look = name === null ? undefined : classLook(name);
  const stops: Stop[] = [
    source === null
      ? { id: "", label: "No known source", icon: PenLine, tone: "faint" }
      : { id: `=${source}`, label: source, icon: FileText, tone: "plain" },
    look
      ? { id: `=${name}`, label: look.word, icon: look.icon, tone: look.sensitive ? "sensitive" : "plain" }
      : { id: "", label: "Ordinary text", icon: Text, tone: "faint" },
    { id: `=${recipient.id}`, label: recipient.name, icon: PARTY_ICONS[recipient.kind], tone: "plain" },
  ];
  if (otherDestinations > 0) stops.push({ id: "rest", label: "Others", icon: Ellipsis, tone: "faint" });
  else if (destination !== null) stops.push({ id: `=${destination}`, label: destination, icon: Send, tone: "plain" });
  return stops;
}

export function sent(flows: Flow[]): number {
  return flows.reduce((sum, flow) => sum + flow.sent, 0);
}

/** Sorts in place, working out each key once. */
function sortBy(nodes: Node[], key: (node: Node) => number): void {
  const keys = new Map(nodes.map((node) => [node, key(node)]));
  nodes.sort((a, b) => (keys.get(a) ?? 0) - (keys.get(b) ?? 0));
}

function middle(node: Node): number {
  return node.top + NODE_HEIGHT / 2;
}

function nodesOf(flows: Flow[], stops: Stop[][], column: Column, index: number): Node[] {
  const byId = new Map<string, Node>();
  flows.forEach((flow, row) => {
    const stop = stops[row]?.[index];
    if (!stop) return;
    const node = byId.get(stop.id) ?? { ...stop, id: `${index}${stop.id}`, column, top: 0, flows: [] };
    byId.set(stop.id, node);
    node.flows.push(flow);
  });
  // What carried something sensitive keeps its place, however rare it is.
  const weight = (node: Node): number => (node.flows.some(isSensitive) ? 1e15 : 0) + sent(node.flows);
  const others = byId.get("rest");
  const nodes = [...byId.values()].filter((node) => node !== others);
  sortBy(nodes, (node) => -weight(node));
  const { room } = column;
  if (nodes.length + (others ? 1 : 0) <= room) return others ? [...nodes, others] : nodes;
  const folded = [...nodes.splice(room - 1), ...(others ? [others] : [])];
  const label = others ? "Others" : `${number(folded.length)} others`;
  const rest = { id: `${index}rest`, label, icon: Ellipsis, column, top: 0 };
  return [...nodes, { ...rest, tone: "faint", flows: folded.flatMap((node) => node.flows) }];
}

/** Which node of a column each flow passes. */
function rowsOf(nodes: Node[]): Map<Flow, number> {
  const rows = new Map<Flow, number>();
  nodes.forEach((node, row) => node.flows.forEach((flow) => rows.set(flow, row)));
  return rows;
}

/** Orders a column by where its flows lie in its neighbour, so that fewer links cross. */
function untangle(nodes: Node[], neighbours: Node[]): void {
  const rows = rowsOf(neighbours);
  const mean = (node: Node): number =>
    node.id.endsWith("rest") && node.tone === "faint"
      ? 1e3
      : node.flows.reduce((sum, flow) => sum + (rows.get(flow) ?? 0), 0) / node.flows.length;
  sortBy(nodes, mean);
}

function between(left: Node[], right: Node[]): Link[] {
  const rows = rowsOf(right);
  const links = new Map<string, Link>();
  for (const from of left) {
    for (const flow of from.flows) {
      const to = right[rows.get(flow) ?? -1];
      if (!to) continue;
      const [sensitive, stopped] = [isSensitive(flow), flow.sent === 0];
      const id = `${sensitive}${stopped}${from.id}\0${to.id}`;
      const known = links.get(id);
      if (known) known.flows.push(flow);
      else
        links.set(id, {
          id,
          label: `${from.label} to ${to.label}`,
          from,
          to,
          flows: [flow],
          sensitive,
          stopped,
          width: 0,
          path: "",
        });
    }
  }
  return [...links.values()];
}

/** Where a link meets a node: the links on one side fan out in the order of their far ends. */
function port(link: Link, links: Link[], near: "from" | "to", far: "from" | "to"): number {
  const fan = links.filter((other) => other[near] === link[near]).sort((a, b) => a[far].top - b[far].top);
  const step = Math.min(7, (NODE_HEIGHT - 10) / fan.length);
  return middle(link[near]) + (fan.indexOf(link) - (fan.length - 1) / 2) * step;
}

export function layOut(flows: Flow[]): Layout {
  const stops = flows.map(stopsOf);
  const [sources = [], classes = [], recipients = [], destinations = []] = COLUMNS.map((column, index) =>
    nodesOf(flows, stops, column, index),
  );
  untangle(sources, classes);
  untangle(recipients, classes);
  untangle(destinations, recipients);

  const columns = [sources, classes, recipients, destinations];
  const rows = Math.max(...columns.map((nodes) => nodes.length));
  for (const nodes of columns) nodes.forEach((node, row) => (node.top = (row + (rows - nodes.length) / 2) * ROW_STEP));

  const links = [...between(sources, classes), ...between(classes, recipients), ...between(recipients, destinations)];
  const most = Math.max(20, ...links.map((link) => sent(link.flows)));
  for (const link of links) {
    const [left, right] = [link.from.column.left + link.from.column.width, link.to.column.left];
    const [start, end, half] = [port(link, links, "from", "to"), port(link, links, "to", "from"), (left + right) / 2];
    link.width = 3 + 7 * Math.sqrt(sent(link.flows) / most);
    link.path = `M${left} ${start}C${half} ${start} ${half} ${end} ${right} ${end}`;
  }
  // The sensitive ones are drawn last, on top.
  links.sort((a, b) => Number(a.sensitive) - Number(b.sensitive));
  return { nodes: columns.flat(), links, height: rows * ROW_STEP - (ROW_STEP - NODE_HEIGHT) };
}
