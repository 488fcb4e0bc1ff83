// Stand-ins for the traces that move. Plotly needs tens of milliseconds a redraw; a path needs none.

import { stripped } from "./markup.js";

const FAR = 1e5; // pixels; browsers drop paths with coordinates much past this

export function svg(parent, tag, attributes = {}) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return parent.appendChild(node);
}

// In line widths, as plotly draws them.
const DASHES = { dot: [1, 1], dash: [3, 3], longdash: [5, 5], dashdot: [3, 1, 1, 1], longdashdot: [5, 2, 1, 2] };

const pixel = (axis, value) =>
  Math.round(100 * Math.min(Math.max(axis._b + axis._m * axis.d2l(value), -FAR), FAR)) / 100;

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
    if (trace.fill !== "none") this.fill = svg(this.node, "path", { fill: trace.fillcolor });
    if (trace.mode.includes("lines")) {
      const { color, width, dash } = trace.line;
      const dashes = (DASHES[dash] ?? []).map((length) => length * Math.max(width, 3));
      const style = { stroke: color, "stroke-width": width, "stroke-dasharray": dashes.join() };
      this.line = svg(this.node, "path", { class: "live-line", fill: "none", ...style });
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
    this.line?.setAttribute("d", lines.join(""));
    this.fill?.setAttribute("d", lines.map((line, i) => `${line}${this.closing(pieces[i])}Z`).join(""));
    if (this.markers) this.drawMarkers(pieces.flat());
    if (this.labels) this.drawLabels(pieces.flat(), curve);
  }

  closing(run) {
    if (this.trace.fill === "tozeroy") return `V${pixel(this.y, 0)}H${run[0][0]}`;
    if (this.trace.fill === "tozerox") return `H${pixel(this.x, 0)}V${run[0][1]}`;
    return "";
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
    this.labels.classList.toggle("live-stale", Boolean(stale));
    this.labels.replaceChildren();
    for (const [x, y, i] of points)
      svg(this.labels, "text", { x, y: y + shift, ...style }).textContent = stripped(text[i] ?? "");
  }
}
