import { el } from "../../dom.js";
import { read } from "../reading.js";

export default function (step, page) {
  page.part("asked").hidden = !step.dimensions.length;
  page.part("dimensions").append(
    ...step.dimensions.map(({ question, explanation }) =>
      el("li", { class: "card" }, el("strong", {}, question), explanation && el("p", { class: "quiet" }, explanation)),
    ),
  );
  return read(step, page);
}
