// The one drag in progress, from a native slider or a handle, and every figure that follows it.

import { Reel, nearest } from "./reel.js";

const KEY_PAUSE = 250; // ms; a key held longer is a drag, and a rest as long ends one
const HOVER = 40; // ms; a mouse that stays longer is not just passing
const PATIENCE = 10000; // ms to hold the last frame for a server that does not answer
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
// Numbers elsewhere cannot follow a drag. A container joins them with a key that starts "stale-".
const LEFT_BEHIND = `.stMarkdown .katex, .text-table, .code-block, .partition, .stDataFrame, .stMetric, .live-static, [class*="st-key-stale-"]`;

export const figures = new Set();
let drag = null;
let spare = null; // a drag that has not begun, whose reels load while the mouse rests on its grip
let drags = Date.now(); // ids keep rising, even across a reload

export const current = () => drag;

const clamp = (stop, last) => Math.min(Math.max(stop, 0), last);
const sliderOf = (slug) => document.querySelector(`[class*="st-key-slider-${slug}"]`);
const thumbOf = (slider) => slider.querySelector('[data-testid="stSliderThumbValue"]').parentNode;

// One by one, since a rule under a flag on the body would restyle the whole page.
const mark = (selector, flag, on) => document.querySelectorAll(selector).forEach((node) => node.toggleAttribute(flag, on));

// Moves a slider's thumb, and shows a value over its box. React's own state is untouched.
function mirror(slider, share, label) {
  slider.toggleAttribute("data-live", true);
  slider.querySelector(".stTextInput").dataset.text = label;
  thumbOf(slider).style.setProperty("--live-share", `${100 * share}%`);
}

class Drag {
  id = ++drags;
  reels = new Map(); // figure -> Reel
  loading = new Map(); // figure -> the Reel that is being filled
  shown = new Map(); // figure -> frame
  labels = {};
  sliders = {};

  // `owner` is the figure whose handle was grabbed. A native slider has none: it stores its own value.
  constructor(keys, owner, before) {
    this.owner = owner;
    for (const figure of figures) {
      const own = keys.filter((key) => key in (figure.rest?.controls ?? {}));
      if (own.length && figure.root.isConnected) this.reels.set(figure, new Reel(own));
    }
    this.controls = Object.assign({}, ...[...this.reels.keys(), owner].map((figure) => figure?.rest.controls));
    this.keys = keys.filter((key) => key in this.controls);
    this.start = Object.fromEntries(this.keys.map((key) => [key, before?.[key] ?? this.controls[key].index]));
    this.at = { ...this.start };
    this.rests = new Map([...this.reels.keys()].map((figure) => [figure, figure.rest]));
    for (const figure of this.reels.keys()) this.load(figure);
  }

  suits(keys, owner) {
    const isFresh = [...this.rests].every(([figure, rest]) => figure.rest === rest && figure.root.isConnected);
    return isFresh && this.owner === owner && String(this.keys) === String(keys);
  }

  // Asks for the figure's frames, an instalment at a time, for as long as they may be of use.
  async load(figure) {
    const reel = new Reel(this.reels.get(figure).keys);
    const slugs = reel.keys.map((key) => this.controls[key].slug);
    const isWanted = () => this.loading.get(figure) === reel && [drag, spare].includes(this);
    this.loading.set(figure, reel);
    document.body.toggleAttribute("data-loading", true);
    do {
      const packed = await figure.fetchFrames(slugs, reel.next).catch(() => null);
      if (!isWanted()) return;
      if (!packed || this.commits) break;
      reel.add(packed);
      this.reels.set(figure, reel);
      Object.assign(this.labels, packed.labels);
      if (this.aim) this.move(this.aim());
      this.play(true);
    } while (reel.next !== null && !this.released);
    this.loading.delete(figure);
    document.body.toggleAttribute("data-loading", this.loading.size > 0);
    if (this.released && !this.commits) this.release();
  }

  move(at) {
    if (this.keys.every((key) => (at[key] ?? this.at[key]) === this.at[key])) return;
    Object.assign(this.at, at);
    this.moved = true;
    this.play();
  }

  play(afresh = false) {
    if (!this.moved) return;
    document.body.toggleAttribute("data-following", true);
    for (const [figure, reel] of this.reels) {
      const frame = reel.frame(this.at, (key) => this.controls[key].stops);
      if (!frame || (!afresh && frame === this.shown.get(figure))) continue;
      if (!this.shown.size) mark(LEFT_BEHIND, "data-live-stale", true);
      this.shown.set(figure, frame);
      figure.show(frame, reel.dimmed);
    }
    const readings = Object.assign({}, ...[...this.shown.values()].map((frame) => frame.implied));
    for (const key of this.keys) {
      const { last, label } = this.controls[key];
      readings[key] = [this.at[key] / last, this.labels[key]?.[this.at[key]] ?? label];
    }
    for (const [key, [share, label]] of Object.entries(readings)) {
      const slider = (this.sliders[key] ??= sliderOf(this.controls[key].slug));
      if (slider) mirror(slider, share, label);
    }
  }

  // The last frame stays up until each figure has a picture at rest that is newer.
  release() {
    this.released = true;
    this.observer?.disconnect();
    this.timer ??= setTimeout(() => this.end(), PATIENCE);
    const awaitsFrames = this.aim && this.loading.has(this.owner) && !this.reels.get(this.owner).frames.size;
    if (awaitsFrames) return; // `load` comes back here
    const changed = this.keys.filter((key) => this.at[key] !== this.start[key]);
    this.commits = new Map([...this.reels.keys()].map((figure) => [figure, figure.rest.commits]));
    if (!changed.length) return this.end();
    this.owner?.sendRelease({ id: this.id, stops: Object.fromEntries(changed.map((key) => [key, this.at[key]])) });
    for (const figure of [...this.reels.keys()]) this.rested(figure);
  }

  rested(figure) {
    if (!this.reels.has(figure)) return;
    if (!this.commits) return this.load(figure); // an earlier change has landed, so the frames are out of date
    const { controls, commits } = figure.rest;
    const arrived = this.reels.get(figure).keys.every((key) => controls[key]?.index === this.at[key]);
    if (!arrived && commits === this.commits.get(figure)) return;
    this.reels.delete(figure);
    figure.showRest();
    if (![...this.reels.keys()].some(({ root }) => root.isConnected)) this.end();
  }

  // A drag that takes over the same controls starts from this one's last frame, so that stays.
  end(takenOver = []) {
    clearTimeout(this.timer);
    this.observer?.disconnect();
    drag = null;
    if (!this.keys.some((key) => takenOver.includes(key)))
      for (const figure of this.reels.keys()) if (figure.root.isConnected) figure.showRest();
    for (const flag of ["data-live", "data-live-stale", "data-following", "data-loading"]) mark(`[${flag}]`, flag, false);
  }
}

function begin(keys, owner) {
  const [before, ready] = [drag?.at, spare?.suits(keys, owner) && spare];
  drag?.end(keys);
  spare = null;
  return (drag = ready || new Drag(keys, owner, before));
}

let hoverTimer = null;

function prepare(keys, owner) {
  hoverTimer = setTimeout(() => {
    if (!drag && !spare?.suits(keys, owner)) spare = new Drag(keys, owner);
  }, HOVER);
}

// Native sliders

function sliderAt(target) {
  const slider = target.closest?.('[data-testid="stSlider"]');
  const controls = [...figures].flatMap((figure) => Object.entries(figure.rest?.controls ?? {}));
  const [key] = (slider && controls.find(([, { slug }]) => sliderOf(slug)?.contains(slider))) ?? [];
  const input = slider?.querySelector("input[type=range]");
  return key && !input.disabled ? { key, input } : {};
}

function followSlider(target, press) {
  const { key, input } = sliderAt(target);
  if (!key || (drag && !drag.released)) return;
  const own = begin([key]);
  own.finish = () => own.move({ [key]: input.valueAsNumber });
  own.observer = new MutationObserver(own.finish);
  own.observer.observe(input, { attributeFilter: ["aria-valuetext"] });
  own.finish();
  if (press) own.slide = (event) => (own.slide = takeOver(own, key, input, press))(event);
}

// React needs a third of a frame to move a slider. So we move its thumb, and it hears of the last move only.
function takeOver(own, key, input, press) {
  const [start, { last, slug }] = [input.valueAsNumber, own.controls[key]];
  const thumb = thumbOf(sliderOf(slug));
  const pixels = thumb.parentNode.getBoundingClientRect().width / last;
  const { pointerId, pointerType, clientX, clientY } = press;
  own.observer.disconnect();
  thumb.setPointerCapture(pointerId); // spares the browser a search for what is under it
  own.finish = () => {
    const place = { clientX: clientX + (own.at[key] - start) * pixels, clientY };
    input.dispatchEvent(new PointerEvent("pointermove", { pointerId, pointerType, bubbles: true, ...place }));
  };
  return (event) => {
    if (event.pointerId !== pointerId) return;
    event.stopPropagation();
    own.move({ [key]: clamp(Math.round(start + (event.clientX - clientX) / pixels), last) });
  };
}

let keyTimer = null;

function letGo() {
  clearTimeout(keyTimer);
  keyTimer = null;
  if (!drag || drag.released) return;
  drag.finish?.();
  drag.release();
}

const listen = (type, listener) => document.addEventListener(type, listener, { capture: true });
listen("pointerdown", (event) => {
  letGo();
  if (event.button === 0) followSlider(event.target, event);
});
listen("pointermove", (event) => {
  clearTimeout(hoverTimer);
  if (drag) return event.isTrusted && !drag.released && drag.slide?.(event);
  const { key } = sliderAt(event.target);
  if (key) prepare([key]);
});
listen("pointerup", letGo);
listen("pointercancel", letGo);
listen("keydown", ({ target, key }) => {
  if (key in ARROWS && target.type === "range") keyTimer ??= setTimeout(() => followSlider(target), KEY_PAUSE);
});
listen("keyup", ({ target }) => target.type === "range" && letGo());

// Handles

export function watchHandle(figure, knob, index) {
  const handle = () => figure.rest.handles[index];
  const keys = () => [handle().setsX, handle().setsY, handle().along].filter(Boolean);
  const grab = () => begin(keys(), figure);
  const held = () => drag?.owner === figure && drag.knob === knob && !drag.released;

  knob.onpointerdown = (event) => {
    if (event.button !== 0) return;
    knob.setPointerCapture(event.pointerId);
    const { e, f } = knob.transform.baseVal.consolidate().matrix;
    Object.assign(grab(), { knob, offset: [e - event.clientX, f - event.clientY] });
  };
  knob.onpointermove = (event) => {
    if (!drag) return prepare(keys(), figure);
    if (!held() || !drag.offset) return;
    const pointer = [event.clientX + drag.offset[0], event.clientY + drag.offset[1]];
    const aim = () => stopsUnder(figure, index, pointer);
    if (handle().along) drag.aim = aim;
    drag.move(aim());
  };
  // Chromium ignores touch-action inside an SVG, and would scroll the page.
  knob.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  knob.onkeydown = (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    if (!held()) Object.assign(grab(), { knob });
    const [right, up] = ARROWS[event.key].map((step) => step * (event.shiftKey ? 10 : 1));
    const steps = drag.keys.length === 2 ? [right, up] : [right + up];
    const stepped = (key, i) => [key, clamp(drag.at[key] + steps[i], drag.controls[key].last)];
    drag.move(Object.fromEntries(drag.keys.map(stepped)));
    clearTimeout(keyTimer);
  };
  knob.onkeyup = ({ key }) => key in ARROWS && (keyTimer = setTimeout(letGo, KEY_PAUSE));
  knob.onblur = () => held() && !drag.offset && letGo();
}

function stopsUnder(figure, index, pointer) {
  const handle = figure.rest.handles[index];
  if (handle.along) {
    const frame = nearest(drag.reels.get(figure).frames.values(), ({ handles }) => {
      const [x, y] = figure.toPixels(handle, handles.slice(2 * index, 2 * index + 2));
      return Math.hypot(x - pointer[0], y - pointer[1]);
    });
    return frame ? { [handle.along]: frame.stop } : {};
  }
  const at = {};
  [handle.setsX, handle.setsY].forEach((key, i) => {
    if (!drag.keys.includes(key)) return;
    const axis = figure.axis("xy"[i], handle.panel);
    const value = axis.p2d(pointer[i] - axis._offset);
    const { stops } = drag.controls[key];
    at[key] = nearest(stops.keys(), (stop) => Math.abs(stops[stop] - value));
  });
  return at;
}
