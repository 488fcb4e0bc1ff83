// The component's entry point. The code in this folder carries input and draws: no statistics.

import { Figure } from "./figure.js";
import { figures } from "./drag.js";

const sheet = Object.assign(document.createElement("link"), {
  rel: "stylesheet",
  href: new URL("live.css", import.meta.url),
});
const styled = new Promise((resolve) => (sheet.onload = sheet.onerror = resolve));
document.head.append(sheet);

// A slider's class ends in the colour of its role.
const tint = (color) => `[class*="st-key-slider-"][class*="-${color.slice(1)}"] { --role: ${color} }`;
const tints = document.head.appendChild(document.createElement("style"));

// Runs again whenever the data or the theme changes.
export default function ({ parentElement, data, setStateValue }) {
  tints.textContent ||= data.colors.map(tint).join("");
  const ready = Promise.all([styled, window.plotlyLoaded]);
  const figure = (parentElement.liveFigure ??= new Figure(parentElement, data.key, ready));
  figures.add(figure);
  figure.fetchFrames = async (slugs, start) => {
    const query = new URLSearchParams({ figure: data.key, controls: slugs, start });
    const address = new URL(`${data.reels}?${query}`, document.baseURI);
    return (await fetch(address, { headers: { "X-Ticket": data.ticket } })).json();
  };
  // State, since Streamlit drops a trigger that a later event overtakes.
  figure.sendRelease = (release) => setStateValue("release", release);
  figure.receive(data.rest);
  // Streamlit calls this on unmount, but also when newer data overtakes this run.
  return () => {
    if (parentElement.isConnected) return;
    figures.delete(figure);
    figure.destroy();
  };
}
