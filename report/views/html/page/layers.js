// Lays a directed graph out in layers, after Sugiyama, Tagawa and Toda.
/* exported layOutLayers */
"use strict";

// Nodes have `width` and `height`, and get the `x` and `y` of their middle. Edges have `from`,
// `to`, `weight` and a `label` with a size, which is placed like a node. They get `path`, the
// places they pass from top to bottom, and `isUpward`. Both lists have the heaviest first.
function layOutLayers(nodes, edges) {
  const GAP = { x: 14, y: 19 };
  const SWEEPS = 24;

  // The order in which a search along the heaviest edges leaves the nodes, reversed.
  function sortTopDown() {
    const seen = new Set();
    const order = [];
    function visit(node) {
      if (seen.has(node)) return;
      seen.add(node);
      edges.filter((edge) => edge.from === node).forEach((edge) => visit(edge.to));
      order.unshift(node);
    }
    nodes.filter((node) => !edges.some((edge) => edge.to === node)).forEach(visit);
    nodes.forEach(visit);
    return order;
  }

  const endsOf = (edge) => (edge.isUpward ? [edge.to, edge.from] : [edge.from, edge.to]);

  // Nodes take the even layers, which leaves the odd ones to labels.
  function assignLayers(order) {
    for (const edge of edges) edge.isUpward = order.indexOf(edge.from) > order.indexOf(edge.to);
    const spans = edges.map(endsOf);
    for (const node of order)
      node.layer = Math.max(0, ...spans.filter(([, low]) => low === node)
        .map(([high]) => high.layer + 2));
  }

  // An edge holds a place in each layer that it crosses, so that nothing is put in its way.
  function fillLayers(order) {
    for (const edge of edges) {
      const [high, low] = endsOf(edge);
      edge.path = [high];
      for (let layer = high.layer + 1; layer < low.layer; layer++)
        edge.path.push(Object.assign(layer === low.layer - 1 ? edge.label : { width: 0, height: 0 },
          { layer }));
      edge.path.push(low);
    }
    const places = new Set([...order].reverse().concat(edges.flatMap((edge) => edge.path)));
    const layers = [];
    for (const place of places) {
      Object.assign(place, { above: [], below: [] });
      (layers[place.layer] = layers[place.layer] || []).push(place);
    }
    for (const { path, weight } of edges)
      path.slice(1).forEach((place, index) => {
        place.above.push({ place: path[index], weight });
        path[index].below.push({ place, weight });
      });
    return layers;
  }

  function meanOf(links, otherwise) {
    const weight = links.reduce((sum, link) => sum + link.weight, 0);
    return weight ? links.reduce((sum, link) => sum + link.weight * link.place.x, 0) / weight
      : otherwise;
  }

  function crossings(layers) {
    let found = 0;
    for (const layer of layers) {
      const ends = layer.flatMap((place) => place.below.map((link) => [place.x, link.place.x]));
      for (const [a, b] of ends) found += ends.filter(([c, d]) => a < c && b > d).length;
    }
    return found;
  }

  const number = (layer) =>
    layer.forEach((place, index) => { place.x = index - layer.length / 2; });

  // Sorts each layer by where its neighbours are, down and up in turn, and keeps the best result.
  function untangle(layers) {
    layers.forEach(number);
    let best = { crossings: Infinity };
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      const side = sweep % 2 ? "below" : "above";
      for (const layer of sweep % 2 ? [...layers].reverse() : layers) {
        layer.sort((a, b) => meanOf(a[side], a.x) - meanOf(b[side], b.x));
        number(layer);
      }
      if (crossings(layers) < best.crossings)
        best = { crossings: crossings(layers), layers: layers.map((layer) => [...layer]) };
    }
    return best.layers;
  }

  // Moves each place towards its neighbours. Places that would collide move as one run.
  function settle(layer) {
    const runs = [];
    let offset = 0;
    for (const place of layer) {
      const links = [...place.above, ...place.below];
      const weight = links.reduce((sum, link) => sum + link.weight, 0.01);
      place.offset = offset + place.width / 2;
      offset += place.width + GAP.x;
      const run = { places: [place], weight, start: meanOf(links, place.x) - place.offset };
      while (runs.length && runs[runs.length - 1].start > run.start) {
        const left = runs.pop();
        run.weight += left.weight;
        run.start += ((left.start - run.start) * left.weight) / run.weight;
        run.places.push(...left.places);
      }
      runs.push(run);
    }
    for (const run of runs) for (const place of run.places) place.x = run.start + place.offset;
  }

  const order = sortTopDown();
  assignLayers(order);
  const layers = untangle(fillLayers(order));
  for (let sweep = 0; sweep < 10 * SWEEPS; sweep++)
    (sweep % 2 ? [...layers].reverse() : layers).forEach(settle);

  const places = layers.flat();
  const left = Math.min(...places.map((place) => place.x - place.width / 2));
  let top = 0;
  for (const layer of layers) {
    const height = Math.max(...layer.map((place) => place.height));
    for (const place of layer)
      Object.assign(place, { x: place.x - left, y: top + height / 2, height });
    top += height + GAP.y;
  }
  const width = Math.max(...places.map((place) => place.x + place.width / 2));
  return { width, height: top - GAP.y };
}
