// Draws the call graph. Its strings reach the page only as text nodes.
/* global byId, count, countOf, layOutLayers, linkTo, report, share */
/* exported drawGraph */
"use strict";

function drawGraph(graph) {
  const LONGEST_LABEL = 32;
  const MARGIN = 4;
  const ARROWHEAD = 8;
  const picture = byId("graph");
  const isLoop = (pair) => pair.caller === pair.callee;
  const shareOf = (instructions) => share(instructions, graph.whole);
  const fractionOf = (item) => Math.min(Math.max(item.inclusive / (graph.whole || 1), 0), 1);

  function shape(tag, attributes, ...children) {
    const node = document.createElementNS(picture.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }

  // The page may open on a function, while the picture is hidden and cannot be measured.
  const ruler = document.createElement("canvas").getContext("2d");
  function widthOf(text, font) {
    ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
    return ruler.measureText(text).width;
  }

  // Long names tend to differ at their ends.
  function shorten(label) {
    const letters = [...label];
    if (letters.length <= LONGEST_LABEL) return label;
    return [...letters.slice(0, 8), "\u2026", ...letters.slice(9 - LONGEST_LABEL)].join("");
  }

  function makeBox(routine) {
    const loop = graph.pairs.find((pair) => isLoop(pair) && pair.caller === routine.id);
    const label = shorten(routine.label);
    const figures = `${shareOf(routine.inclusive)}, own ${shareOf(routine.instructions)}` +
      (loop ? ` \u21bb ${count(loop.calls)}\u00d7` : "");
    const width = Math.max(widthOf(label, "600 12px"), widthOf(figures, "11px")) + 18;
    return { routine, label, figures, width, height: 38 };
  }

  function makeArrow(pair, boxes) {
    const [from, to] = [pair.caller, pair.callee].map((id) =>
      boxes.find((box) => box.routine.id === id));
    const text = `${shareOf(pair.inclusive)}, ${count(pair.calls)}\u00d7`;
    const label = { text, width: widthOf(text, "11px") + 4, height: 14 };
    return { pair, from, to, label, weight: 1 + 4 * Math.sqrt(fractionOf(pair)) };
  }

  function drawBox({ routine, label, figures, x, y, width, height }) {
    const isListed = report.functions.some((listed) => listed.id === routine.id);
    const box = shape(isListed ? "a" : "g", isListed ? { href: linkTo(routine) } : {},
      shape("title", {}, `${routine.name}\n${countOf(routine.inclusive, "instruction")} ` +
        `inclusive, ${count(routine.instructions)} own`),
      shape("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 6 }),
      shape("text", { x, y: y - 3, class: "name" }, label),
      shape("text", { x, y: y + 12 }, figures));
    box.classList.add("box");
    box.style.setProperty("--share", fractionOf(routine));
    return box;
  }

  // Arrows share a side of a box in the order in which they come to it.
  function portOf(box, side, neighbour) {
    const neighbours = box[side].map((link) => link.place).sort((a, b) => a.x - b.x);
    const along = (neighbours.indexOf(neighbour) + 1) / (neighbours.length + 1);
    return box.x + box.width * (along - 0.5);
  }

  // Upright past boxes, so as to miss them, and slanting through the layers between.
  function courseOf({ path, isUpward }) {
    const [high, low] = [path[0], path[path.length - 1]];
    const passage = ({ x, y, height, layer }) =>
      (layer % 2 ? [{ x, y, slants: true }] : [{ x, y: y - height / 3 }, { x, y: y + height / 3 }]);
    const points = [
      { x: portOf(high, "below", path[1]), y: high.y + high.height / 2 },
      ...path.slice(1, -1).flatMap(passage),
      { x: portOf(low, "above", path[path.length - 2]), y: low.y - low.height / 2 },
    ];
    if (isUpward) points.reverse();
    const end = points[points.length - 1];
    const tip = end.y;
    end.y += isUpward ? ARROWHEAD : -ARROWHEAD;

    // How far to the side the curve's handles lie. It must not swing out beyond a neighbour.
    const leans = points.map(({ x, slants }, index) => {
      const steps = slants ? [x - points[index - 1].x, points[index + 1].x - x] : [0, 0];
      return steps[0] * steps[1] > 0 ? (steps[0] * steps[1]) / (steps[0] + steps[1]) : 0;
    });
    const curves = points.slice(1).map((to, index) => {
      const from = points[index];
      const rise = (to.y - from.y) / 2;
      return `C${from.x + leans[index]},${from.y + (leans[index] ? rise / 2 : rise)} ` +
        `${to.x - leans[index + 1]},${to.y - (leans[index + 1] ? rise / 2 : rise)} ${to.x},${to.y}`;
    });
    return { line: `M${points[0].x},${points[0].y}${curves.join("")}`, x: end.x, base: end.y, tip };
  }

  function drawArrow(arrow) {
    const { pair, from, to, label, weight, isUpward } = arrow;
    const { line, x, base, tip } = courseOf(arrow);
    const wing = 3 + weight / 2;
    return shape("g", { class: isUpward ? "arrow upward" : "arrow" },
      shape("title", {}, `${from.routine.name} \u2192 ${to.routine.name}\n` +
        `${countOf(pair.inclusive, "instruction")} in ${countOf(pair.calls, "call")}`),
      shape("path", { d: line, "stroke-width": weight }),
      shape("polygon", { points: `${x},${tip} ${x - wing},${base} ${x + wing},${base}` }),
      shape("text", { x: label.x, y: label.y + 4 }, label.text));
  }

  function describeLimits() {
    const notes = [];
    if (graph.functions.length < graph.function_count)
      notes.push(`Shown are ${count(graph.functions.length)} of ${count(graph.function_count)} ` +
        "functions: the heaviest, and callers that lead to them.");
    const leftOut = graph.pair_count - graph.pairs.length;
    if (leftOut) notes.push(`Left out between them: ${countOf(leftOut, "lighter arrow")}.`);
    if (notes.length) notes.push("For the rest, use icc-report callers.");
    if (graph.whole !== report.total)
      notes.push(`Shares are of all ${count(graph.whole)} instructions, selected or not.`);
    return notes.join(" ");
  }

  const boxes = graph.functions.map(makeBox);
  const arrows = graph.pairs.filter((pair) => !isLoop(pair)).map((pair) => makeArrow(pair, boxes));
  const size = layOutLayers(boxes, arrows);
  const [width, height] = [size.width + 2 * MARGIN, size.height + 2 * MARGIN];
  picture.setAttribute("viewBox", `${-MARGIN} ${-MARGIN} ${width} ${height}`);
  picture.style.setProperty("--width", `${width}px`);
  picture.replaceChildren(...arrows.map(drawArrow), ...boxes.map(drawBox));
  byId("graph-limit").textContent = describeLimits();
  byId("calls").hidden = false;
}
