// Making nodes and wording numbers. Strings become text nodes, so they are never read as markup.
const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const shorten = (text, limit) =>
  [...text].length > limit ? `${[...text].slice(0, limit - 1).join("")}…` : text;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function addSvg(parent, tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return parent.appendChild(node);
}
