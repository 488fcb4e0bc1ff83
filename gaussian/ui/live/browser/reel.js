// Unpacks what reel.py packs, and finds the frame for a position of the controls.

const GAP = 65535;
const MOST_INSTALMENTS = 30; // a heavy picture makes do with fewer stops

const bytes = (base64) => {
  const text = atob(base64);
  const array = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) array[i] = text.charCodeAt(i);
  return array.buffer;
};

export function unpack(value) {
  if (Array.isArray(value)) return value.map(unpack);
  if (value === null || typeof value !== "object") return value;
  if (!("float64" in value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, unpack(item)]));
  const split = (flat, [count, ...shape]) => {
    if (!shape.length) return Array.from(flat);
    const size = flat.length / count;
    return Array.from({ length: count }, (_, i) => split(flat.subarray(i * size, (i + 1) * size), shape));
  };
  return split(new Float64Array(bytes(value.float64)), value.shape);
}

export function nearest(items, distance) {
  let [best, least] = [undefined, Infinity];
  for (const item of items) {
    const d = distance(item);
    if (d < least) [best, least] = [item, d];
  }
  return best;
}

export class Reel {
  frames = new Map(); // stop -> frame
  dimmed = new Set();
  instalments = 0;
  next = 0; // where the next instalment starts; null after the last

  constructor(keys) {
    this.keys = keys;
  }

  add(packed) {
    const { stops, tracks, texts, dimmed, handles, headlines, implied, next } = unpack(packed);
    for (const track of tracks) track.steps = new Uint16Array(bytes(track.steps));
    stops.forEach((stop, row) => {
      const traces = () => {
        const changes = {};
        for (const { trace, axis, low, unit, steps } of tracks) {
          const size = steps.length / stops.length;
          const own = steps.subarray(row * size, (row + 1) * size);
          (changes[trace] ??= {})[axis] = Array.from(own, (n) => (n === GAP ? NaN : low[row] + n * unit[row]));
        }
        for (const [trace, text] of Object.entries(texts)) (changes[trace] ??= {}).text = text[row];
        return changes;
      };
      this.frames.set(stop, { stop, traces, handles: handles[row], headline: headlines[row], implied: implied?.[row] });
    });
    dimmed.forEach((trace) => this.dimmed.add(trace));
    this.next = ++this.instalments < MOST_INSTALMENTS ? next : null;
  }

  // `at` gives each control's stop. One control shows a computed frame, never a blend of two.
  frame(at, stopsOf) {
    if (!this.frames.size) return null;
    if (this.keys.length === 1) return nearest(this.frames.values(), ({ stop }) => Math.abs(stop - at[this.keys[0]]));
    const [u, v] = this.keys.map((key) => {
      const stops = stopsOf(key);
      return (stops[at[key]] - stops[0]) / (stops.at(-1) - stops[0]);
    });
    return this.blend([(1 - u) * (1 - v), (1 - u) * v, u * (1 - v), u * v]);
  }

  blend(weights) {
    const frames = [...this.frames.values()];
    const corners = (this.corners ??= frames.map((frame) => frame.traces()));
    const mix = (rows) => rows[0].map((_, i) => rows.reduce((sum, row, k) => sum + weights[k] * row[i], 0));
    const traces = {};
    for (const [trace, change] of Object.entries(corners[0])) {
      traces[trace] = { stale: "text" in change };
      for (const axis of "xy") if (change[axis]) traces[trace][axis] = mix(corners.map((c) => c[trace][axis]));
    }
    return {
      traces: () => traces,
      handles: mix(frames.map((frame) => frame.handles)),
      rivals: frames.map((frame) => frame.headline),
    };
  }
}
