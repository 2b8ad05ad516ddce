// The ways to answer a pair: A or B, perhaps a tie, or one of seven grades.

/** Keep the controls of one way. Return its `buttons`, its `keys`, and the `answer` that a button gives. */
export function offerAnswers(page, way) {
  page.root.dataset.answers = way;
  for (const part of page.root.querySelectorAll("[data-for]")) {
    if (!part.dataset.for.split(" ").includes(way)) part.remove();
  }
  const buttons = [...page.root.querySelectorAll("button[value]")];
  const press = (value) => () => buttons.find((button) => button.value === value)?.click();
  // A grade takes several presses, so these keys only move along the scale, from its middle.
  const move = (by) => () => {
    const at = buttons.indexOf(document.activeElement);
    buttons[(at < 0 ? (buttons.length - 1) / 2 : at) + by]?.focus();
  };
  const isGraded = way === "graded";
  const [a, b, tie] = isGraded ? [move(-1), move(1), press("0")] : [press("a"), press("b"), press("tie")];
  return {
    buttons,
    keys: { a, b, arrowleft: a, arrowright: b, 0: tie, "=": tie },
    answer: ({ value }) => (isGraded ? { grade: Number(value) } : { choice: value }),
  };
}
