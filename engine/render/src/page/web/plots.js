// The plots, which follow the timeline and can be dragged like it.
import { clamp, element, numeral, shape, swatch } from "./dom.js";

/** @import { Plot, Plots } from "./data.js" */

export const DARK = matchMedia("(prefers-color-scheme: dark)");
const HEIGHT = 160;
/** How far a finger may stray sideways as it begins to scroll the page. */
const STRAY = 12;
const MARGIN = { top: 10, right: 14, bottom: 22 };

/**
 * Round numbers from `low` to `high`, with about so many steps.
 * @param {number} low
 * @param {number} high
 * @param {number} steps
 * @param {number} least The least step.
 */
function roundNumbers(low, high, steps, least) {
  const rough = Math.max((high - low) / steps, least);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10) * power;
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/**
 * The same hue, light or dark enough for a line on the page.
 * @param {string} color
 */
function legible(color) {
  const parts = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16));
  const lightness = (0.3 * parts[0] + 0.59 * parts[1] + 0.11 * parts[2]) / 255;
  if (DARK.matches) return `color-mix(in srgb, ${color}, white ${Math.max(0.5 - lightness, 0) * 130}%)`;
  return `color-mix(in srgb, ${color}, black ${Math.max(lightness - 0.62, 0) * 100}%)`;
}

/**
 * The marks of an axis that holds all these plots.
 * @param {Plot[]} plots
 */
function levelsOf(plots) {
  const values = plots.flatMap((plot) => plot.lines.flatMap((line) => line.values)).filter((value) => value !== null);
  const high = values.reduce((most, value) => Math.max(most, value), values[0] ?? 1);
  const least = values.reduce((least, value) => Math.min(least, value), high);
  // It begins at 0, unless that would flatten the lines.
  const low = least > 0.8 * high && least < high ? least : Math.min(least, 0);
  return roundNumbers(low, high > low ? high : low + 1, 4, values.every(Number.isInteger) ? 1 : 0);
}

export class Chart {
  /**
   * @param {Plot} plot
   * @param {number[]} ticks
   * @param {Plots[]} all Those of every run. They share their axes, so that runs can be compared.
   * @param {(tick: number) => void} seek
   */
  constructor(plot, ticks, all, seek) {
    this.plot = plot;
    this.ticks = ticks;
    const alike = all.flatMap(({ plots }) => plots.filter(({ title }) => title === plot.title));
    this.levels = levelsOf(alike);
    this.isFlat = alike.every(({ lines }) => lines.every(({ values }) => values.every((value) => value === values[0])));
    const last = Math.max(ticks[0] + 1, ...all.map((run) => run.ticks[run.ticks.length - 1]));
    this.span = plot.edges ? [plot.edges[0], plot.edges[plot.edges.length - 1]] : [ticks[0], last];
    this.left = 10 + 7 * Math.max(...this.levels.map((level) => numeral(level).length));
    this.width = 0;

    this.drawing = shape("svg", { role: "img", "aria-label": `A plot of ${plot.title}` });
    this.moving = shape("g", {});
    this.values = plot.lines.map(() => element("b"));
    const unit = element("span", plot.unit && plot.unit !== plot.title ? ` (${plot.unit})` : "");
    unit.className = "note";
    this.when = Object.assign(element("span"), { className: "note" });
    const key = element("ul");
    key.className = "key";
    this.figure = element("figure", element("figcaption", plot.title, unit, this.when), this.drawing, key);
    if (plot.edges) return;

    key.append(
      ...plot.lines.map(({ label, color }, line) => element("li", swatch(legible(color)), label, this.values[line])),
    );
    const drag = (/** @type {PointerEvent} */ event) => {
      const share = (event.clientX - this.drawing.getBoundingClientRect().left - this.left) / this.room();
      seek(this.span[0] + clamp(share, 0, 1) * (this.span[1] - this.span[0]));
    };
    this.drawing.addEventListener("click", drag);
    let [from, isDragged] = [[0, 0], false];
    this.drawing.addEventListener("pointerdown", (event) => {
      [from, isDragged] = [[event.clientX, event.clientY], false];
    });
    this.drawing.addEventListener("pointermove", (event) => {
      if (event.buttons !== 1) return;
      isDragged ||= Math.abs(event.clientX - from[0]) > Math.max(STRAY, Math.abs(event.clientY - from[1]));
      if (isDragged) drag(event);
    });
  }

  room() {
    return this.width - this.left - MARGIN.right;
  }

  /** @param {number} value */
  x(value) {
    return this.left + ((value - this.span[0]) / (this.span[1] - this.span[0])) * this.room();
  }

  /** @param {number} value */
  y(value) {
    const [low, high] = [this.levels[0], this.levels[this.levels.length - 1]];
    return MARGIN.top + ((high - value) / (high - low)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  }

  /** What does not change with the tick. */
  drawBackground() {
    const grid = this.levels.flatMap((level) => [
      shape("path", { class: "grid", d: `M${this.left} ${this.y(level)}h${this.room()}` }),
      shape("text", { x: this.left - 6, y: this.y(level) + 4, "text-anchor": "end" }, numeral(level)),
    ]);
    const [first, last] = this.span;
    const { edges } = this.plot;
    const areEdgesApart = edges?.slice(1).every((edge, bin) => this.x(edge) - this.x(edges[bin]) > 40);
    const marks =
      edges && areEdgesApart ? edges : roundNumbers(first, last, Math.max(this.room() / 80, 2), edges ? 0 : 1);
    const labels = marks
      .filter((mark) => mark >= first && mark <= last)
      .map((mark, index) => {
        const text = index === 0 && !edges ? `tick ${numeral(mark)}` : numeral(mark);
        return shape(
          "text",
          { x: this.x(mark), y: HEIGHT - 5, "text-anchor": this.x(mark) > this.width - 22 ? "end" : "middle" },
          text,
        );
      });
    const lines = (edges ? [] : this.plot.lines).map(({ color, values }) => {
      const step = (/** @type {?number} */ value, /** @type {number} */ point) => {
        const begins = point === 0 || values[point - 1] === null;
        return value === null
          ? ""
          : `${begins ? "M" : "L"}${this.x(this.ticks[point]).toFixed(1)} ${this.y(value).toFixed(1)}${begins ? "h0" : ""}`;
      };
      const line = shape("path", { class: "line", d: values.map(step).join("") });
      line.style.stroke = legible(color);
      return line;
    });
    this.drawing.replaceChildren(...grid, ...labels, ...lines, this.moving);
  }

  /** @param {number} tick */
  show(tick) {
    if (this.width !== this.drawing.clientWidth) {
      this.width = this.drawing.clientWidth;
      this.drawBackground();
    }
    const point = Math.max(
      this.ticks.findLastIndex((known) => known <= tick),
      0,
    );
    this.when.textContent = this.ticks[point] === tick ? "" : ` at tick ${numeral(this.ticks[point])}`;
    const now = this.plot.lines.map(({ values }) => values[point]);
    const [floor, { edges }] = [HEIGHT - MARGIN.bottom, this.plot];
    if (edges) {
      const bar = (/** @type {?number} */ value, /** @type {number} */ bin) => {
        const [x, y] = [this.x(edges[bin]), this.y(value ?? 0)];
        return shape("rect", {
          x,
          y,
          width: Math.max(this.x(edges[bin + 1]) - x - 1, 1),
          height: Math.max(floor - y, 0),
          fill: "var(--accent)",
        });
      };
      this.moving.replaceChildren(...now.map(bar));
      return;
    }
    const x = this.x(tick);
    this.moving.replaceChildren(
      shape("rect", { class: "future", x, y: 0, width: Math.max(this.width - x, 0), height: floor + 2 }),
      shape("path", { class: "cursor", d: `M${x} ${MARGIN.top - 4}V${floor}` }),
    );
    now.forEach((value, line) => {
      this.values[line].textContent = value === null ? "–" : numeral(value);
    });
  }
}
