// A control for each value that differs between the runs.
import { byId, element, numeral } from "./dom.js";

/** @import { Summary } from "./data.js" */

/** @param {unknown} value */
function textOf(value) {
  if (typeof value === "number") {
    // One that was typed stays as it is. One that was drawn is rounded.
    return Math.abs(value) < 1000 && Number(value.toPrecision(6)) === value ? String(value) : numeral(value);
  }
  return typeof value === "string" ? value : JSON.stringify(value);
}

/**
 * A slider for numbers, and otherwise a list.
 * @param {string} name
 * @param {unknown[]} values One for each run.
 */
function controlFor(name, values) {
  const areNumbers = values.every((value) => typeof value === "number");
  const keys = (areNumbers ? values.toSorted((a, b) => a - b) : values).map((value) => JSON.stringify(value));
  const levels = [...new Set(keys)];
  const texts = levels.map((level) => textOf(JSON.parse(level)));
  const input = areNumbers
    ? Object.assign(element("input"), { type: "range", min: "0", max: String(levels.length - 1) })
    : element("select", ...texts.map((text, level) => new Option(text, String(level))));
  input.setAttribute("aria-label", name);
  const shown = element("b");
  return {
    input,
    label: element("label", name, shown, input),
    count: levels.length,
    levelOfRun: values.map((value) => levels.indexOf(JSON.stringify(value))),
    show(/** @type {number} */ level) {
      input.value = String(level);
      if (!areNumbers) return;
      input.setAttribute("aria-valuetext", texts[level]);
      shown.textContent = texts[level];
    },
  };
}

/**
 * A changed control picks the run that has its value, and is nearest in the rest.
 * @param {Summary[]} runs
 * @param {(run: number) => void} choose
 */
export function showChoices(runs, choose) {
  const controls = runs[0].choices.map(({ label }, index) =>
    controlFor(
      label,
      runs.map(({ choices }) => choices[index].value),
    ),
  );
  const showRun = (/** @type {number} */ run) => {
    for (const control of controls) control.show(control.levelOfRun[run]);
  };
  const distanceTo = (/** @type {number} */ run) =>
    controls.reduce(
      (sum, { input, levelOfRun, count }) => sum + Math.abs(levelOfRun[run] - Number(input.value)) / count,
      0,
    );
  for (const { input, levelOfRun } of controls) {
    input.addEventListener("input", () => {
      const fitting = [...runs.keys()].filter((run) => levelOfRun[run] === Number(input.value));
      const [nearest] = fitting.sort((a, b) => distanceTo(a) - distanceTo(b));
      showRun(nearest);
      choose(nearest);
    });
  }
  showRun(0);
  const section = byId("choices", HTMLElement);
  section.replaceChildren(...controls.map(({ label }) => label));
  section.hidden = controls.length === 0;
}
