const scheme = matchMedia("(prefers-color-scheme: dark)");

for (const plot of document.querySelectorAll(".plot")) {
  const text = plot.nextElementSibling.textContent;
  const draw = () => {
    const spec = JSON.parse(text);
    spec.layout.font = { ...spec.layout.font, color: getComputedStyle(plot).color };
    // On a phone the excerpts' names would cover each other. The legend brings them back.
    const names = spec.data.find((trace) => trace.name === "Names");
    if (names && plot.clientWidth < 480) Object.assign(names, { visible: "legendonly", showlegend: true });
    Plotly.react(plot, spec);
  };
  queueMicrotask(draw); // apart, so that a figure which fails leaves the others drawn
  scheme.addEventListener("change", draw);

  // A saved figure is for paper, whatever the colours of the screen.
  for (const button of plot.parentElement.querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => {
      const { data, layout } = JSON.parse(text);
      const paper = { ...layout, paper_bgcolor: "#ffffff", font: { ...layout.font, color: "#1f242b" } };
      const format = button.dataset.format;
      Plotly.downloadImage(
        { data, layout: paper },
        { format, filename: plot.parentElement.dataset.chart, width: 860, height: layout.height, scale: format === "png" ? 3 : 1 },
      );
    });
  }
}
