// Stand-ins for the traces that move. Plotly needs tens of milliseconds a redraw; a path needs none.

import { setText, stripped } from "./markup.js";

const FAR = 1e5; // pixels; browsers drop paths with coordinates much past this

export function svg(parent, tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

// Writing an attribute costs a repaint, even if it is the same.
const update = (node, name, value) => node.getAttribute(name) !== String(value) && node.setAttribute(name, value);

// In line widths, as plotly draws them.
const DASHES = { dot: [1, 1], dash: [3, 3], longdash: [5, 5], dashdot: [3, 1, 1, 1], longdashdot: [5, 2, 1, 2] };

function pixel(axis, value) {
  const linear = axis.type === "log" ? Math.log10(value) : (value ?? NaN);
  return Math.round(100 * Math.min(Math.max(axis._b + axis._m * linear, -FAR), FAR)) / 100;
}

// Runs of [x, y, index], split at gaps.
function runs(x, y, curve) {
  const found = [[]];
  for (let i = 0; i < curve.x.length; i++) {
    const point = [pixel(x, curve.x[i]), pixel(y, curve.y[i]), i];
    if (!Number.isNaN(point[0] + point[1])) found.at(-1).push(point);
    else if (found.at(-1).length) found.push([]);
  }
  return found.filter((run) => run.length);
}

const polyline = (run) => `M${run.map(([x, y]) => `${x},${y}`).join("L")}`;

export class StandIn {
  // `trace` is plotly's own, with every default filled in; `real` is its node.
  constructor(parent, trace, real, x, y) {
    Object.assign(this, { trace, real, x, y });
    const frame = { x: x._offset, y: y._offset, width: x._length, height: y._length };
    this.node = svg(parent, "svg", { ...frame, opacity: trace.opacity, "data-trace": trace.index });
    // A closed shape is one path. A shaded curve is two, since its outline leaves out the base.
    if (trace.fill.startsWith("tozero")) this.fill = svg(this.node, "path", { fill: trace.fillcolor });
    if (trace.mode.includes("lines")) {
      const { color, width, dash } = trace.line;
      const fill = trace.fill === "toself" ? trace.fillcolor : "none";
      const dashes = (DASHES[dash] ?? []).map((length) => length * Math.max(width, 3));
      const style = { stroke: color, "stroke-width": width, "stroke-dasharray": dashes.join() };
      this.line = svg(this.node, "path", { class: "live-line", fill, ...style });
    }
    if (trace.mode.includes("markers")) this.markers = svg(this.node, "g");
    if (trace.mode.includes("text")) this.labels = svg(this.node, "g");
    real?.classList.add("live-hidden");
  }

  remove() {
    this.node.remove();
    this.real?.classList.remove("live-hidden");
  }

  draw(curve) {
    const pieces = runs(this.x, this.y, curve);
    const lines = this.line || this.fill ? pieces.map(polyline) : [];
    if (this.line) update(this.line, "d", lines.join(""));
    this.fill?.setAttribute("d", lines.map((line, i) => `${line}${this.closing(pieces[i])}Z`).join(""));
    if (this.markers) this.drawMarkers(pieces.flat());
    if (this.labels) this.drawLabels(pieces.flat(), curve);
  }

  closing(run) {
    if (this.trace.fill === "tozeroy") return `V${pixel(this.y, 0)}H${run[0][0]}`;
    return `H${pixel(this.x, 0)}V${run[0][1]}`;
  }

  drawMarkers(points) {
    const { color, size, opacity, symbol } = this.trace.marker;
    const model = symbol !== "circle" && this.real?.querySelector(".point");
    if (model) {
      this.markers.replaceChildren(...points.map(() => model.cloneNode()));
      points.forEach(([x, y], i) => this.markers.children[i].setAttribute("transform", `translate(${x},${y})`));
      return;
    }
    const style = { stroke: color, "stroke-width": size, "stroke-linecap": "round", "stroke-opacity": opacity };
    this.dots ??= svg(this.markers, "path", { class: "live-dots", ...style });
    this.dots.setAttribute("d", points.map(([x, y]) => `M${x},${y}h0`).join(""));
  }

  drawLabels(points, { text, stale }) {
    const { textposition, textfont } = this.trace;
    const [row, side] = textposition.split(" ");
    const shift = { top: -0.25, middle: 0.25, bottom: 0.75 }[row] * textfont.size;
    const anchor = { left: "end", center: "middle", right: "start" }[side];
    const font = { "font-size": textfont.size, "font-weight": textfont.weight };
    const style = { fill: textfont.color, "text-anchor": anchor, ...font };
    update(this.labels, "opacity", stale ? 0.3 : 1);
    const nodes = this.labels.children;
    while (nodes.length > points.length) this.labels.lastChild.remove();
    while (nodes.length < points.length) svg(this.labels, "text", style).append(new Text());
    points.forEach(([x, y, index], i) => {
      update(nodes[i], "x", x);
      update(nodes[i], "y", y + shift);
      setText(nodes[i].firstChild, stripped(text[index] ?? ""));
    });
  }
}
