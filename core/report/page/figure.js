// An SVG figure that stands alone: it is styled by attributes, and carries its own title and legend.

const FONT = "Helvetica, Arial, sans-serif";
const FONT_SIZE = 12;
const LINE_HEIGHT = 16;
const PAPER_WIDTH = 900;
const [PAGE, GRID, INK, MUTED, FAINT, ALERT] = ["page", "grid", "ink", "muted", "faint", "alert"].map(
  (name) => `var(--${name})`,
);
const SERIES = 6;
const SHAPES = [
  d3.symbolCircle,
  d3.symbolSquare,
  d3.symbolTriangle,
  d3.symbolCross,
  d3.symbolStar,
  d3.symbolWye,
];
const ruler = document.createElement("canvas").getContext("2d");

/**
 * @typedef {{text: string, colour: string, shape?: d3.SymbolType, hollow?: boolean, dash?: string}} Key a
 *   legend's entry
 */

/**
 * Each series has a shape as well as a colour.
 * @param {number} index
 * @returns {{colour: string, shape: d3.SymbolType}}
 */
const seriesStyle = (index) => ({colour: `var(--series-${index % SERIES})`, shape: SHAPES[index % SERIES]});

/**
 * @param {string} text
 * @param {string} font its weight and size
 * @returns {number}
 */
function textWidth(text, font = `${FONT_SIZE}px`) {
  ruler.font = `${font} ${FONT}`;
  return ruler.measureText(text).width;
}

/**
 * The text, with its middle left out where it is too wide: names tend to differ at their ends.
 * @param {string} text
 * @param {number} width
 * @param {string} [font]
 * @returns {string}
 */
function shortened(text, width, font) {
  const letters = [...text];
  let short = text;
  for (let keep = Math.min(letters.length >> 1, 100); keep > 0 && textWidth(short, font) > width; keep--) {
    short = `${letters.slice(0, keep).join("")}…${letters.slice(-keep).join("")}`;
  }
  return short;
}

/**
 * @param {Nodes} parent
 * @param {string} tag
 * @param {Record<string, any>} attributes
 * @returns {Nodes}
 */
function add(parent, tag, attributes = {}) {
  const node = parent.append(tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.attr(name, typeof value === "number" ? Math.round(value * 100) / 100 : value);
  }
  return node;
}

/**
 * Text centred on `y`. Control characters are replaced, since XML has no way to write them.
 * @param {Nodes} parent
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {Record<string, any>} attributes
 * @returns {Nodes}
 */
function addText(parent, text, x, y, attributes = {}) {
  return add(parent, "text", {x, y: y + FONT_SIZE * 0.35, fill: INK, ...attributes}).text(
    text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " "),
  );
}

/**
 * A line through `points`; with a tip, also a wide invisible one that is easy to point at.
 * @param {Nodes} parent
 * @param {number[][]} points
 * @param {Record<string, any>} attributes
 * @param {string} [tip]
 * @returns {Nodes}
 */
function addLine(parent, points, attributes, tip) {
  const d = `M${points.map(([x, y]) => `${x.toFixed(1)},${y.toFixed(1)}`).join("L")}`;
  if (tip) add(parent, "path", {d, fill: "none", stroke: "transparent", "stroke-width": 9, "data-tip": tip});
  return add(parent, "path", {d, fill: "none", "pointer-events": "none", ...attributes});
}

/**
 * @param {Nodes} parent
 * @param {number} x
 * @param {number} y
 * @param {{colour: string, shape?: d3.SymbolType}} style
 * @param {number} area
 * @param {string} [tip]
 * @returns {Nodes}
 */
function addMarker(parent, x, y, {colour, shape}, area, tip) {
  return add(parent, "path", {
    d: d3
      .symbol()
      .type(shape)
      .size(area)()
      .replace(/(\.\d\d)\d+/g, "$1"),
    transform: `translate(${x.toFixed(1)},${y.toFixed(1)})`,
    fill: colour,
    stroke: tip && "transparent",
    "stroke-width": tip && 8,
    "data-tip": tip,
  });
}

/**
 * @param {Nodes} svg
 * @param {Key[]} keys
 * @param {number} top
 * @param {number} width
 * @returns {number} its bottom
 */
function addLegend(svg, keys, top, width) {
  let [x, y] = [0, top + LINE_HEIGHT / 2];
  for (const key of keys) {
    const text = shortened(key.text, width - 30);
    const lead = key.shape ? 16 : 26;
    if (x > 0 && x + lead + textWidth(text) > width) [x, y] = [0, y + LINE_HEIGHT + 2];
    if (key.hollow)
      add(svg, "circle", {cx: x + 6, cy: y, r: 3.25, fill: PAGE, stroke: key.colour, "stroke-width": 1.5});
    else if (key.shape) addMarker(svg, x + 6, y, key, 50);
    else
      addLine(
        svg,
        [
          [x, y],
          [x + 20, y],
        ],
        {stroke: key.colour, "stroke-width": 2, "stroke-dasharray": key.dash},
      );
    addText(svg, text, x + lead, y, {fill: MUTED, "data-tip": key.text});
    x += lead + textWidth(text) + 16;
  }
  return keys.length ? y + LINE_HEIGHT / 2 + 6 : top;
}

/**
 * @typedef {(svg: Nodes, top: number, width: number) => number} Draw draws below `top`; returns its bottom
 * @param {string} title
 * @param {Draw} draw
 * @param {number} width
 * @returns {Nodes}
 */
function drawSvg(title, draw, width) {
  const svg = d3.create("svg").attr("font-family", FONT).attr("font-size", FONT_SIZE).attr("role", "img");
  addText(svg, shortened(title, width, "bold 14px"), 0, 10, {"font-size": 14, "font-weight": "bold"});
  svg.attr("aria-label", svg.text());
  const height = Math.ceil(draw(svg, 26, width));
  return svg.attr("width", width).attr("height", height).attr("viewBox", `0 0 ${width} ${height}`);
}

/**
 * The figure as a file: light, and as wide on a phone as on a desk.
 * @param {string} title
 * @param {Draw} draw
 * @returns {string} a URL
 */
function exported(title, draw) {
  const svg = drawSvg(title, draw, PAPER_WIDTH);
  const margin = 16;
  const [width, height] = [PAPER_WIDTH + 2 * margin, Number(svg.attr("height")) + 2 * margin];
  svg.attr("width", width).attr("height", height).attr("viewBox", `${-margin} ${-margin} ${width} ${height}`);
  add(svg, "rect", {x: -margin, y: -margin, width, height, fill: PAGE}).lower();
  svg.selectAll("[fill=none][stroke=transparent], [fill=transparent]").remove();
  svg.selectAll("[stroke=transparent]").attr("stroke", null);
  const paper = getComputedStyle(document.getElementById("paper"));
  for (const node of /** @type {Element[]} */ (svg.selectAll("*").attr("data-tip", null).nodes())) {
    for (const name of ["fill", "stroke"]) {
      const variable = /^var\((.+)\)$/.exec(node.getAttribute(name));
      if (variable) node.setAttribute(name, paper.getPropertyValue(variable[1]).trim());
    }
  }
  const bytes = new TextEncoder().encode(`${new XMLSerializer().serializeToString(svg.node())}\n`);
  return `data:image/svg+xml;base64,${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}`;
}

/**
 * @param {Nodes} parent
 * @param {string} name of the exported file
 * @param {string} title
 * @param {Draw} draw
 */
function figure(parent, name, title, draw) {
  const node = parent.append("figure");
  node.append(() => drawSvg(title, draw, Math.max(280, node.node().clientWidth)).node());
  const link = node
    .append("a")
    .attr("download", `${name.replace(/[^\w.]+/g, "-")}.svg`)
    .attr("href", "#");
  const prepare = () => link.attr("href", exported(title, draw));
  link.text("Export SVG").on("click", prepare);
  if (new URLSearchParams(location.hash.slice(1)).has("export")) prepare();
}
