// Dresses a layout in the page's theme, and fits it to the screen.

const NARROW = 560; // pixels
const isObject = (value) => value?.constructor === Object;

export const isNarrow = (element) => element.clientWidth < NARROW;

function merge(base, patch) {
  const merged = { ...base };
  for (const [name, value] of Object.entries(patch))
    merged[name] = isObject(value) && isObject(base[name]) ? merge(base[name], value) : value;
  return merged;
}

export function dress({ narrow = {}, ...layout }, traces, element) {
  const style = getComputedStyle(element);
  const theme = (name) => style.getPropertyValue(`--st-${name}`);
  const [background, text, border] = ["background-color", "text-color", "border-color"].map(theme);
  const ruled = { gridcolor: "rgba(128,136,150,0.15)", linecolor: border, zeroline: false, exponentformat: "power", minexponent: 5 };
  const axis = { ...ruled, showline: true, automargin: true, title: { standoff: 6 }, hoverformat: ".5~g" };
  const wall = { ...ruled, gridcolor: "#9aa0ab", showbackground: false, nticks: 5 };
  const legend = layout.showlegend ?? traces.some((trace) => trace.showlegend);
  const template = {
    paper_bgcolor: background,
    plot_bgcolor: background,
    font: { color: text, family: theme("font"), size: 13 },
    hoverlabel: { bgcolor: background, font: { color: text } },
    modebar: { bgcolor: "rgba(0,0,0,0)", color: "rgba(128,136,150,0.7)", activecolor: text },
    margin: { l: 48, r: 8, t: legend && layout.annotations?.length ? 52 : 28, b: 42 },
    showlegend: legend,
    legend: { orientation: "h", x: 0, yref: "container", y: 1, yanchor: "top", bgcolor: "rgba(0,0,0,0)" },
    // A finger on the figure scrolls the page.
    dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom",
    xaxis: axis,
    yaxis: axis,
    scene: { xaxis: wall, yaxis: wall, zaxis: wall, dragmode: "turntable" },
  };
  const fitted = isNarrow(element) ? merge(layout, narrow) : layout;
  // A zoom or a camera lasts until Python asks for other ranges.
  const uirevision = JSON.stringify(Object.values(fitted).map((part) => part?.range ?? null));
  const data = { heatmap: [{ textfont: { color: text } }] };
  return structuredClone({ template: { layout: template, data }, height: 420, uirevision, ...fitted, width: element.clientWidth });
}

export const config = (filename) => ({
  displaylogo: false,
  showTips: false,
  doubleClick: "reset",
  modeBarButtons: [["toImage", "resetViews"]],
  toImageButtonOptions: { filename, scale: 2 },
});
