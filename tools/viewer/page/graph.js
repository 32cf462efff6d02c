// Draws a call graph that was laid out when the page was made.
/** @import {Graph} from "./types.js" */
import { data } from "./data.js";
import { make, makeShape, nothingHere, onKeys, withPart } from "./dom.js";
import { chooseFunction, chosenFunction, searchMatches } from "./selection.js";
import { fitted } from "./units.js";

const GRAPH_MARGIN = 10;
const LONGEST_NODE_LABEL = 26;

/**
 * @typedef {object} Shading
 * @property {(fn: number) => {heat: number, text: string}} ofNode The heat is from 0 to 1.
 * @property {(from: number, to: number) => {weight: number, text: string}} ofEdge So is the weight.
 */

/**
 * @param {Graph["nodes"][number]} node
 * @param {Shading} shading
 */
function drawNode({ fn, x, y, width, height }, shading) {
  const { heat, text } = shading.ofNode(fn);
  const group = makeShape(
    "g",
    { class: "node", tabindex: 0, role: "button", transform: `translate(${x} ${y})` },
    makeShape("title", {}, data.names[fn]),
    withPart(makeShape("rect", { width, height, rx: 5 }), heat),
    makeShape("text", { x: width / 2, y: 17 }, fitted(data.labels[fn], LONGEST_NODE_LABEL)),
    makeShape("text", { x: width / 2, y: 32, class: "small" }, text),
  );
  group.onclick = () => chooseFunction(fn);
  onKeys(group, { Enter: () => chooseFunction(fn) });
  return group;
}

/**
 * @param {Graph["edges"][number]} edge
 * @param {Shading} shading
 */
function drawEdge({ from, to, points }, shading) {
  const { weight, text } = shading.ofEdge(from, to);
  const d = `M${points.slice(0, 2)}C${points.slice(2)}`;
  return withPart(
    makeShape(
      "path",
      { class: "edge", d, "marker-end": "url(#arrow)" },
      makeShape("title", {}, text),
    ),
    weight,
  );
}

/**
 * @param {?Graph} graph
 * @param {Shading} shading
 */
export function drawGraph(graph, shading) {
  if (!graph) {
    const reason = "Drawing a call graph needs Graphviz, on the machine that makes the page.";
    return { element: nothingHere(reason, "apt install graphviz", "dwell html"), update() {} };
  }
  const arrow = {
    id: "arrow",
    viewBox: "0 0 8 8",
    refX: 7,
    refY: 4,
    markerWidth: 9,
    markerHeight: 9,
    markerUnits: "userSpaceOnUse",
    orient: "auto",
  };
  const [width, height] = [graph.width + 2 * GRAPH_MARGIN, graph.height + 2 * GRAPH_MARGIN];
  const nodes = graph.nodes.map((node) => drawNode(node, shading));
  const drawing = makeShape(
    "svg",
    { width, viewBox: `${-GRAPH_MARGIN} ${-GRAPH_MARGIN} ${width} ${height}` },
    makeShape("marker", arrow, makeShape("path", { d: "M0 0L8 4L0 8z" })),
    ...graph.edges.map((edge) => drawEdge(edge, shading)),
    ...nodes,
  );
  drawing.style.minWidth = `${0.75 * width}px`;
  const element = make("div", "graph", drawing);
  const update = () =>
    graph.nodes.forEach(({ fn }, i) => {
      const isChosen = String(fn === chosenFunction());
      if (isChosen === "true" && nodes[i].ariaPressed !== isChosen)
        requestAnimationFrame(() =>
          nodes[i].scrollIntoView({ block: "nearest", inline: "nearest" }),
        );
      nodes[i].ariaPressed = isChosen;
      nodes[i].classList.toggle("dimmed", searchMatches()?.[fn] === false);
    });
  requestAnimationFrame(
    () =>
      (element.scrollLeft =
        (element.scrollWidth * ((graph.nodes[0]?.x ?? 0) + 75)) / width - element.clientWidth / 2),
  );
  update();
  return { element, update };
}
