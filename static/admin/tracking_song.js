// Drop a song, and watch its trajectory. It plays from the dropped file, so the server need not keep it.

import { byId, el } from "../dom.js";
import { api, fetchPage, studyApi, studyUrl, upload } from "./api.js";
import { drawFigures } from "./figures.js";
import { watchJob } from "./jobs.js";
import { followAudio, line, mark, seekOnClick, spot } from "./playhead.js";
import { errorNotice } from "./ui.js";

const audio = byId("trajectory").querySelector("audio");
const scrubber = byId("scrubber").querySelector("input");
let song = null;
let path = null;
let isBusy = false;

async function follow(file) {
  if (!file || isBusy) return;
  isBusy = byId("source").disabled = true;
  audio.pause();
  byId("trajectory").hidden = true;
  const bar = el("progress", { value: 0, "aria-label": "Upload" });
  byId("outcome").replaceChildren(el("div", { class: "job" }, el("span", {}, `Uploading ${file.name}`), bar));
  try {
    const url = `${studyApi}/tracking/upload/song?source=${byId("source").value}`;
    const { job } = await upload(url, file, (share) => (bar.value = share));
    song = file;
    await watchJob(job, byId("outcome"));
    await show(file);
  } catch (error) {
    byId("outcome").replaceChildren(errorNotice(error));
  } finally {
    isBusy = byId("source").disabled = false;
  }
}

async function show(file) {
  path = await api("GET", `${studyApi}/tracking/trajectory`);
  const figures = await fetchPage(`${studyUrl}/tracking/song/figures`);
  for (const plot of byId("figures").querySelectorAll(".js-plotly-plot")) Plotly.purge(plot);
  byId("figures").replaceChildren(...figures.body.childNodes);
  byId("song-name").textContent = path.name;
  URL.revokeObjectURL(audio.src);
  audio.src = URL.createObjectURL(file);
  Object.assign(scrubber, { max: path.times.at(-1), value: 0 });
  [byId("trajectory").hidden, audio.hidden, byId("scrubber").hidden] = [false, false, true];
  drawFigures(byId("figures"));
}

/** Each dimension's mean and half-band at a moment, between the two nearest points. */
function at(seconds) {
  const { times, curves } = path;
  const found = times.findIndex((time) => time >= seconds);
  const after = found < 0 ? times.length - 1 : found;
  const before = Math.max(0, after - 1);
  const share = Math.min(1, (seconds - times[before]) / (times[after] - times[before] || Infinity));
  const between = (values) => values[before] + share * (values[after] - values[before]);
  return new Map(curves.map(({ name, mean, high }) => [name, { mean: between(mean), half: between(high) - between(mean) }]));
}

function draw(seconds) {
  if (!path) return;
  const now = at(seconds);
  const figure = (name) => byId("figures").querySelector(`[data-chart$="${name}"]`);
  const shown = (value) => value.toFixed(2).replace("-0.00", "0.00").replace("-", "−");
  byId("reading").textContent = [...now].map(([name, { mean, half }]) => `${name}\u00a0${shown(mean)}\u00a0±\u00a0${shown(half)}`).join(" · ");
  if (path.axes) {
    const [band, dot] = spot(...path.axes.map((name) => now.get(name)));
    const isBandOff = figure("path")?.querySelector(".plot").data?.[0].visible === "legendonly";
    mark(figure("path"), isBandOff ? [dot] : [band, dot]);
  }
  mark(figure("course"), [line(seconds)]);
}

const position = () => (audio.hidden ? scrubber.valueAsNumber : audio.currentTime);

followAudio(audio, draw);
seekOnClick(byId("figures"), (seconds) => {
  scrubber.value = seconds;
  if (audio.hidden) draw(seconds);
  else audio.currentTime = seconds;
});
byId("figures").addEventListener("chart:drawn", ({ target }) => {
  target.querySelector(".plot").on("plotly_restyle", () => draw(position()));
  draw(position());
});
audio.addEventListener("error", () => ([audio.hidden, byId("scrubber").hidden] = [true, false]));
scrubber.addEventListener("input", () => draw(position()));
byId("source").addEventListener("change", () => follow(song));
byId("song").addEventListener("change", ({ target }) => {
  follow(target.files[0]);
  target.value = "";
});

// Anywhere on the page, since a near miss would make the browser open the file instead.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type === "drop") follow(event.dataTransfer.files[0]);
  });
}
