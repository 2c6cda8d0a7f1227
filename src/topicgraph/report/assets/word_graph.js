// A topic's word graph. Words are set as text nodes, so they are never read as markup.
function drawWordGraph(svg, topic, zoom = 1) {
  const { weights, documents, positions, links } = topic.graph;
  const { width, height } = svg.getBoundingClientRect();
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);

  // A topic of evenly weighted words would otherwise be set wholly in the largest type.
  const least = Math.min(...weights) ** 0.5;
  const emphasis = weights.map((weight) => (weight ** 0.5 - least) / Math.max(1 - least, 0.5));
  const [smallest, growth] = width < 500 ? [12, 8] : [14, 14];
  const words = weights.map((_, index) => {
    const size = zoom * (smallest + growth * emphasis[index]);
    const word = drawWord(svg, topic.words[index], size, index);
    addSvg(word.node, "title").textContent = `Documents in this topic: ${count(documents[index])}`;
    return word;
  });
  const fits = spread(words, positions, width, height);
  if (!fits && zoom > 0.7) return drawWordGraph(svg, topic, zoom * 0.92);
  for (const { node, x, y } of words) node.setAttribute("transform", `translate(${x} ${y})`);

  const lines = links.map(([a, b, strength, together]) => {
    const line = drawLink(svg, words[a], words[b], strength);
    addSvg(line, "title").textContent = `${topic.words[a]} + ${topic.words[b]}: ${count(together)}`;
    return line;
  });

  const focus = (word) => {
    const touches = links.map(([a, b]) => word === null || a === word || b === word);
    const near = new Set(links.filter((_, index) => touches[index]).flatMap(([a, b]) => [a, b]));
    lines.forEach((line, index) => line.classList.toggle("faded", !touches[index]));
    words.forEach(({ node }, index) =>
      node.classList.toggle("faded", word !== null && index !== word && !near.has(index)),
    );
  };
  // A finger leaves as it lifts, whereas the mouse events that follow a tap never do.
  words.forEach(({ node }, index) => {
    node.onpointerenter = () => focus(index);
    node.onpointerleave = () => focus(null);
  });
}

function drawWord(svg, word, size, rank) {
  const node = addSvg(svg, "g", { class: rank < 3 ? "leading" : rank < 8 ? "strong" : "" });
  const text = addSvg(node, "text", { "font-size": size });
  text.textContent = word;
  const width = text.getComputedTextLength() + 1.3 * size;
  const height = 1.75 * size;
  const pill = { x: -width / 2, y: -height / 2, width, height, rx: height / 2 };
  node.prepend(addSvg(node, "rect", pill));
  return { node, width, height };
}

function drawLink(svg, a, b, strength) {
  const bend = 0.12;
  const control = [(a.x + b.x) / 2 + bend * (b.y - a.y), (a.y + b.y) / 2 - bend * (b.x - a.x)];
  const line = addSvg(svg, "path", {
    d: `M${a.x},${a.y} Q${control} ${b.x},${b.y}`,
    "stroke-width": 1 + 6 * strength ** 1.3,
    "stroke-opacity": 0.25 + 0.4 * strength,
  });
  svg.prepend(line);
  return line;
}
