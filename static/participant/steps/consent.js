import { el, write } from "../../dom.js";
import { showText } from "../reading.js";
import { settings } from "../settings.js";

export default async function (step, page) {
  showText(step, page);
  write(page.part("contact"), settings.contact && page.say("page.contact", settings));
  const boxes = step.statements.map((_, index) => el("input", { type: "checkbox", checked: page.draft?.[index] }));
  page.on(page.part("statements"), "change", () => page.keepDraft(boxes.map((box) => box.checked)));
  page.part("statements").append(...boxes.map((box, index) => el("label", {}, box, el("span", {}, step.statements[index]))));
  for (;;) {
    const agree = (await page.pressed(page.part("agree"), page.part("decline"))) === page.part("agree");
    const unticked = boxes.find((box) => !box.checked);
    if (!agree || !unticked) return { agree };
    write(page.part("error"), page.say("consent.tick"));
    unticked.focus();
  }
}
