// Builds nodes from plotly's text markup. Any other tag stays text, so nothing can run or load.

const TAG = /(<\/?(?:b|i|sub|sup|br|span)>|<span style="color:#[0-9a-f]{6}">)/;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#37;": "%" };

export const plain = (text) => text.replace(/&(?:lt|gt|amp|#37);/g, (entity) => ENTITIES[entity]);

export const stripped = (markup) => plain(markup.split(TAG).filter((_, i) => i % 2 === 0).join(""));

const written = new WeakMap(); // target -> its tags, and its text nodes

// Words that differ in any of the `rivals` depend on the drag, and are dimmed.
export function write(target, markup, rivals = []) {
  const pieces = markup.split(TAG);
  const [texts, tags] = [0, 1].map((parity) => pieces.filter((_, i) => i % 2 === parity));
  const others = rivals.map((rival) => rival.split(TAG));
  const stale = texts.map((text, i) => others.some((other) => other[2 * i] !== text));
  const shape = String([Boolean(markup), tags, stale]);
  if (written.get(target)?.shape !== shape) written.set(target, { shape, nodes: build(target, tags, stale) });
  written.get(target).nodes.forEach((node, i) => setText(node, plain(texts[i])));
  if (!markup) target.replaceChildren();
}

export function setText(node, text) {
  if (node.data !== text) node.data = text;
}

function build(target, tags, stale) {
  target.replaceChildren();
  let parent = target;
  return stale.map((isStale, i) => {
    const span = parent.appendChild(document.createElement("span"));
    span.classList.toggle("live-stale", isStale);
    if (tags[i]?.startsWith("</")) {
      if (parent !== target) parent = parent.parentNode;
    } else if (tags[i]) {
      const node = parent.appendChild(document.createElement(tags[i].match(/\w+/)[0]));
      node.style.color = tags[i].match(/#\w+/)?.[0] ?? "";
      if (tags[i] !== "<br>") parent = node;
    }
    return span.appendChild(new Text());
  });
}
