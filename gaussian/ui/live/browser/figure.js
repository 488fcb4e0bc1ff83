// One figure: plotly at rest, stand-ins during a drag, and its handles and headline throughout.

import { current, watchHandle } from "./drag.js";
import { write } from "./markup.js";
import { StandIn, svg } from "./overlay.js";
import { unpack } from "./reel.js";
import { config, dress } from "./style.js";

const child = (parent, className) => parent.appendChild(Object.assign(document.createElement("div"), { className }));

export class Figure {
  rest = null;
  knobs = [];
  standIns = new Map(); // trace index -> StandIn
  pending = 0;

  constructor(parent, key, ready) {
    this.key = key;
    this.queue = ready;
    this.root = child(parent, "live-figure");
    this.root.dataset.key = key;
    this.plot = child(this.root, "live-plot");
    this.overlay = svg(this.root, "svg", { class: "live-overlay" });
    this.curves = svg(this.overlay, "g");
    this.headline = child(this.root, "live-headline");
    this.resizer = new ResizeObserver(() => {
      if (this.rest && this.root.clientWidth !== this.plot.layout?.width) this.enqueue(() => this.drawRest());
    });
    this.resizer.observe(this.root);
  }

  destroy() {
    this.resizer.disconnect();
    window.Plotly?.purge(this.plot);
  }

  enqueue(work) {
    this.root.ariaBusy = ++this.pending > 0;
    this.queue = this.queue.then(work).catch(console.error);
    this.queue.then(() => (this.root.ariaBusy = --this.pending > 0));
  }

  receive(rest) {
    this.plot.style.minHeight = this.rest ? "" : `${rest.layout.height ?? 0}px`;
    this.enqueue(async () => {
      this.rest = unpack(rest);
      await this.drawRest();
      current()?.rested(this);
    });
  }

  async drawRest() {
    if (!this.root.isConnected || !this.root.clientWidth) return;
    const layout = dress(this.rest.layout, this.rest.data, this.root);
    const look = JSON.stringify([layout.width, layout.template]);
    if (this.drawn?.rest === this.rest && this.drawn.look === look) return;
    const first = !this.drawn;
    this.drawn = { rest: this.rest, look };
    const data = this.rest.data.map((trace, index) => ({ ...trace, uid: `live${index}` }));
    await window.Plotly.react(this.plot, data, layout, config(this.key));
    this.plot.style.minHeight = "";
    this.root.classList.toggle("live-static", !Object.keys(this.rest.controls).length);
    if (first) this.plot.on("plotly_afterplot", () => this.redraw());
    this.redraw();
  }

  redraw() {
    this.showRest();
    current()?.play(true);
  }

  showRest() {
    this.standIns.forEach((standIn) => standIn.remove());
    this.standIns.clear();
    this.plot.querySelectorAll(".live-stale").forEach((node) => node.classList.remove("live-stale"));
    this.headline.style.minHeight = "";
    write(this.headline, this.rest.headline);
    this.knobs.splice(this.rest.handles.length).forEach((knob) => knob.remove());
    this.rest.handles.forEach((handle, index) => this.dressKnob(handle, index));
    this.placeKnobs(this.rest.handles.flatMap(({ x, y }) => [x, y]));
  }

  show(frame, dimmed) {
    // The page below must not jump when the sentence gets a line shorter.
    this.headline.style.minHeight ||= `${this.headline.offsetHeight}px`;
    const changes = frame.traces();
    for (const trace of this.plot._fullData) {
      if (dimmed.has(trace.index)) (this.nodeOf(trace) ?? this.plot.firstChild).classList.add("live-stale");
      else if (trace.index in changes || this.standIns.has(trace.index))
        this.standIn(trace)?.draw({ ...this.rest.data[trace.index], ...changes[trace.index] });
    }
    this.placeKnobs(frame.handles);
    write(this.headline, frame.headline ?? this.rest.headline, frame.rivals);
  }

  nodeOf(trace) {
    return this.plot.querySelector(`.scatterlayer .trace${trace.uid}`);
  }

  standIn(trace) {
    if (trace.visible === "legendonly") return null;
    if (!this.standIns.has(trace.index)) {
      const [x, y] = [..."xy"].map((letter) => this.axis(letter, trace[`${letter}axis`]?.slice(1)));
      this.standIns.set(trace.index, new StandIn(this.curves, this.styled(trace), this.nodeOf(trace), x, y));
    }
    return this.standIns.get(trace.index);
  }

  // Plotly fills in no style for a trace that has no points at rest.
  styled(trace) {
    if (trace.visible) return trace;
    const own = this.rest.data[trace.index];
    return { opacity: 1, fill: "none", ...own, marker: { opacity: 1, ...own.marker }, index: trace.index };
  }

  axis(letter, panel) {
    return this.plot._fullLayout[`${letter}axis${Number(panel) > 1 ? panel : ""}`];
  }

  // A point in a handle's panel, in pixels from the figure's corner.
  toPixels({ panel }, point) {
    return [..."xy"].map((letter, i) => this.axis(letter, panel)._offset + this.axis(letter, panel).d2p(point[i]));
  }

  dressKnob(handle, index) {
    if (!this.knobs[index]) {
      const knob = (this.knobs[index] = svg(this.overlay, "g", { class: "live-knob", tabindex: 0, role: "slider" }));
      svg(knob, "title");
      for (const part of ["reach", "halo", "core"]) svg(knob, "circle", { class: `live-${part}` });
      watchHandle(this, knob, index);
    }
    const knob = this.knobs[index];
    const keys = [handle.setsX, handle.setsY, handle.along].filter((key) => key in this.rest.controls);
    knob.firstChild.textContent = knob.ariaLabel = handle.label;
    knob.ariaValueText = keys.map((key) => this.rest.controls[key].label).join(", ");
    knob.dataset.way = handle.along ? "along" : (handle.setsX ? "x" : "") + (handle.setsY ? "y" : "");
    knob.style.color = handle.color;
  }

  // A knob whose point is off its panel waits at the edge, where it can still be reached.
  placeKnobs(places) {
    this.rest.handles.forEach((handle, index) => {
      const [x, y] = this.toPixels(handle, places.slice(2 * index, 2 * index + 2)).map((at, i) => {
        const axis = this.axis("xy"[i], handle.panel);
        return Math.min(Math.max(at, axis._offset), axis._offset + axis._length);
      });
      this.knobs[index].style.display = Number.isNaN(x + y) ? "none" : "";
      if (!Number.isNaN(x + y)) this.knobs[index].setAttribute("transform", `translate(${x},${y})`);
    });
  }
}
