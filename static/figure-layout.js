// A figure as it is drawn on a screen and on paper. Admin pages import this, and reports hold a copy.

const NARROW = 520;
const PAPER_WIDTH = 860;

export const isNarrow = (plot) => plot.clientWidth < NARROW;

/** `text` is the figure's spec, and `plot` the element to draw in. */
export function forScreen(text, plot) {
  const { data, layout, config } = JSON.parse(text);
  layout.font = { ...layout.font, color: getComputedStyle(plot).color };
  if (isNarrow(plot)) {
    for (const { font } of [layout, layout.xaxis.title, layout.yaxis.title]) font.size = 11;
    for (const trace of data.filter(({ type }) => type === "heatmap")) trace.xgap = 0;
    layout.margin = { ...layout.margin, l: 4, r: 4 };
    for (const [axis, ticktext] of Object.entries(layout.meta ?? {})) layout[axis].ticktext = ticktext;
    // Excerpts' names would cover each other. The legend brings them back.
    for (const trace of data.filter(({ name }) => name === "Names")) {
      Object.assign(trace, { visible: "legendonly", showlegend: trace.mode === "text" });
      layout.showlegend = true;
    }
  }
  return { data, layout, config };
}

/** A saved figure says what and whose it is, and is for paper whatever the screen's colours and width. */
export function saveFigure(Plotly, text, format) {
  const { data, layout, saved } = JSON.parse(text);
  const paper = { ...layout, ...saved?.layout, paper_bgcolor: "#ffffff", font: { ...layout.font, color: "#1f242b" } };
  const size = { width: PAPER_WIDTH, height: paper.height, scale: format === "png" ? 3 : 1 };
  return Plotly.downloadImage({ data, layout: paper }, { format, filename: saved?.name, ...size });
}
