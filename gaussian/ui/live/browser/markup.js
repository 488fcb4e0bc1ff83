// Builds nodes from plotly's text markup. Any other tag stays text, so nothing can run or load.

const TAG = /(<\/?(?:b|i|sub|sup|br|span)>|<span style="color:#[0-9a-f]{6}">)/;
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&#37;": "%" };

export const plain = (text) => text.replace(/&(?:lt|gt|amp|#37);/g, (entity) => ENTITIES[entity]);

export const stripped = (markup) => plain(markup.split(TAG).filter((_, i) => i % 2 === 0).join(""));

// Words that differ in any of the `rivals` depend on the drag, and are dimmed.
export function write(target, markup, rivals = []) {
  target.replaceChildren();
  const others = rivals.map((rival) => rival.split(TAG));
  let parent = target;
  markup.split(TAG).forEach((piece, i) => {
    if (i % 2 === 0) {
      const node = parent.appendChild(document.createElement("span"));
      node.textContent = plain(piece);
      node.classList.toggle("live-stale", others.some((pieces) => pieces[i] !== piece));
    } else if (piece.startsWith("</")) {
      if (parent !== target) parent = parent.parentNode;
    } else {
      const node = parent.appendChild(document.createElement(piece.match(/\w+/)[0]));
      node.style.color = piece.match(/#\w+/)?.[0] ?? "";
      if (piece !== "<br>") parent = node;
    }
  });
}
