const scheme = matchMedia("(prefers-color-scheme: dark)");

for (const plot of document.querySelectorAll(".plot")) {
  const text = plot.nextElementSibling.textContent;
  const draw = () => Plotly.react(plot, forScreen(text, plot));
  queueMicrotask(draw); // apart, so that a figure which fails leaves the others drawn
  scheme.addEventListener("change", draw);
  for (const button of plot.parentElement.querySelectorAll("[data-format]")) {
    button.addEventListener("click", () => saveFigure(Plotly, text, button.dataset.format));
  }
}
