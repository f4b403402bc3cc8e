// The fields of the agent that has been picked.
import { byId, element, numeral } from "./dom.js";
import { HEX_RADIUS, HEX_ROW_HEIGHT } from "./drawing.js";

/** @import { Frame, Run } from "./data.js" */

/**
 * @param {string} lines
 * @param {number} number From 0.
 */
function lineOf(lines, number) {
  let start = 0;
  for (let passed = 0; passed < number; passed++) start = lines.indexOf("\n", start) + 1;
  return lines.slice(start, lines.indexOf("\n", start));
}

/**
 * An agent's fields at each frame that has them.
 * @param {Run} run
 * @param {number} id
 */
function historyOf(run, id) {
  /** @type {{frame: Frame, species: number, values: string[]}[]} */
  const history = [];
  for (const frame of run.frames) {
    const row = frame.fields ? frame.marks.id.indexOf(id) : -1;
    if (!frame.fields || row < 0) continue;
    const species = frame.marks.species[row];
    const line = row - frame.marks.species.indexOf(species);
    const before = history.at(-1)?.values ?? [];
    history.push({
      frame,
      species,
      values: frame.fields[species].map((lines, field) => lineOf(lines, line) || before[field]),
    });
  }
  return history;
}

/**
 * As a script would give it.
 * @param {Frame} frame
 * @param {number} row
 */
function placeOf({ stage, marks }, row) {
  const [x, y] = [marks.x[row] * stage.unit, marks.y[row] * stage.unit];
  if (stage.space === "grid") return `(${Math.floor(x)}, ${Math.floor(y)})`;
  if (stage.space === "hex") {
    const down = Math.round((y - HEX_RADIUS) / HEX_ROW_HEIGHT);
    return `(${Math.floor(x - (down & 1) / 2)}, ${down})`;
  }
  const digits = Math.max(Math.floor(-Math.log10(stage.unit)), 0);
  return `about (${x.toFixed(digits)}, ${y.toFixed(digits)})`;
}

export class Inspector {
  /**
   * @param {Run} run
   * @param {?number} id
   */
  constructor(run, id) {
    this.id = id;
    this.history = id === null ? [] : historyOf(run, id);
    this.lived = run.frames.filter((frame) => id !== null && frame.marks.id.includes(id));
  }

  /** @param {Frame} frame */
  show(frame) {
    const [title, rows, note] = this.describe(frame);
    const heading = byId("agent", HTMLElement);
    // A screen reader would say it again.
    if (heading.textContent !== title) heading.textContent = title;
    heading.classList.toggle("hint", this.id === null);
    byId("fields", HTMLElement).replaceChildren(
      ...rows.flatMap(([name, value]) => [element("dt", name), element("dd", value)]),
    );
    byId("fields-note", HTMLElement).textContent = note;
  }

  /**
   * @param {Frame} frame
   * @returns {[string, string[][], string]}
   */
  describe(frame) {
    if (this.id === null) return ["Pick an agent to see its fields.", [], ""];
    const seen = this.lived.findLast(({ tick }) => tick <= frame.tick) ?? this.lived[0];
    const row = seen.marks.id.indexOf(this.id);
    const species = seen.marks.species[row];
    const { label, fields } = seen.stage.species[species];
    const title = `${label} #${this.id}`;
    if (seen.tick > frame.tick) return [title, [], `It is first seen at tick ${numeral(seen.tick)}.`];

    const fitting = this.history.filter((entry) => entry.frame.stage === seen.stage && entry.species === species);
    const known = fitting.findLast((entry) => entry.frame.tick <= seen.tick) ?? fitting.at(0);
    const rows = [
      ...(seen.stage.space === "none" ? [] : [["place", placeOf(seen, row)]]),
      ["age", numeral(seen.tick - seen.marks.born[row])],
      ...(known?.values.map((value, field) => [fields[field], value]) ?? []),
    ];
    const notes = [
      seen === frame ? "" : `It was last seen at tick ${numeral(seen.tick)}.`,
      known ? "" : "There was no room for its other fields.",
      known && known.frame !== seen
        ? `Apart from its place and age, these are from tick ${numeral(known.frame.tick)}.`
        : "",
    ];
    return [title, rows, notes.join(" ").trim()];
  }
}
