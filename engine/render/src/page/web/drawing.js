// Painting one moment of a run, much as raster.rs does.
import { clamp } from "./dom.js";

/** @import { Frame, Run, Stage } from "./data.js" */

/**
 * @typedef {object} Lens A point of the world is drawn at `left + x * scale`, in the canvas's own pixels.
 * @property {number} left
 * @property {number} top
 * @property {number} scale
 * @property {number} density Pixels of the canvas to one of the page.
 */

export const HEX_ROW_HEIGHT = Math.sqrt(3) / 2;
export const HEX_RADIUS = HEX_ROW_HEIGHT / 1.5;
const DIRECTIONS = 64;
const SIZES_TO_AN_OCTAVE = 32;
/** Below this width a figure is a dot. */
const SMALLEST_FIGURE = 10;
const MOST_STAMPS = 600;

/** @param {number} color */
function cssOf(color) {
  return `#${color.toString(16).padStart(6, "0")}`;
}

/**
 * @param {number} width
 * @param {number} height
 */
function newSheet(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {Frame} frame
 * @param {number} row
 */
export function widthOf(frame, row) {
  return 2 ** (frame.marks.size[row] / SIZES_TO_AN_OCTAVE);
}

/**
 * Where each agent is, as x and y in turn, part of the way to the next frame.
 * @param {Frame} frame
 * @param {Frame | undefined} next
 * @param {number} share
 */
export function pointsOf(frame, next, share) {
  const { marks, stage } = frame;
  // A jump, or a wrap to the far side, is not shown as travel.
  const longest = Math.max(
    Math.min(4.5, Math.min(...stage.extent) / 3),
    stage.space === "continuous" ? Math.min(...stage.extent) / 8 : 0,
  );
  const points = new Float64Array(2 * frame.size);
  for (let row = 0; row < frame.size; row++) {
    const later = frame.next[row];
    const dx = next && later >= 0 ? next.marks.x[later] - marks.x[row] : 0;
    const dy = next && later >= 0 ? next.marks.y[later] - marks.y[row] : 0;
    const part = stage.isOpen || Math.hypot(dx, dy) * stage.unit <= longest ? share : 0;
    points[2 * row] = (marks.x[row] + dx * part) * stage.unit;
    points[2 * row + 1] = (marks.y[row] + dy * part) * stage.unit;
  }
  return points;
}

/**
 * Each cell's colour, as RGBA.
 * @param {Frame} frame
 */
function cellColors({ stage, layers }) {
  const colors = new Uint8ClampedArray(4 * stage.cells[0] * stage.cells[1]).fill(255);
  for (let at = 0; at < colors.length; at += 4) colors.set(stage.ground, at);
  for (const { palette, shades, blanks } of layers) {
    for (let cell = 0; cell < shades.length; cell++) {
      const opacity = blanks[cell] ? 0 : palette[4 * shades[cell] + 3] / 255;
      for (let part = 0; part < 3; part++) {
        colors[4 * cell + part] += (palette[4 * shades[cell] + part] - colors[4 * cell + part]) * opacity;
      }
    }
  }
  return colors;
}

/**
 * For each pixel of a picture of a hex board, its cell, or -1.
 * @param {Stage} stage
 */
function hexPixels({ extent, cells }) {
  const scale = clamp(Math.floor(1200 / Math.max(...extent)), 2, 64);
  const [width, height] = extent.map((length) => Math.round(length * scale));
  const pixels = new Int32Array(width * height).map((_, pixel) => {
    const x = ((pixel % width) + 0.5) / scale - 0.5;
    const y = (Math.floor(pixel / width) + 0.5) / scale - HEX_RADIUS;
    const above = Math.floor(y / HEX_ROW_HEIGHT);
    const shift = (/** @type {number} */ row) => x - (row & 1) / 2;
    const gap = (/** @type {number} */ row) =>
      Math.hypot(shift(row) - Math.round(shift(row)), y - row * HEX_ROW_HEIGHT);
    const row = gap(above) <= gap(above + 1) ? above : above + 1;
    const column = Math.round(shift(row));
    return column >= 0 && column < cells[0] && row >= 0 && row < cells[1] ? row * cells[0] + column : -1;
  });
  return { width, height, pixels };
}

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {ImageBitmap[]} pictures
   */
  constructor(context, pictures) {
    this.context = context;
    this.pictures = pictures;
    /** @type {Map<number, HTMLCanvasElement>} */
    this.stamps = new Map();
    /** @type {WeakMap<Stage, ReturnType<typeof hexPixels>>} */
    this.hexes = new WeakMap();
    /** @type {{frame?: Frame, sheet: CanvasRenderingContext2D}} */
    this.ground = { sheet: newSheet(1, 1) };
  }

  /**
   * @param {Run} run
   * @param {Frame} frame
   * @param {Float64Array} points
   * @param {Lens} lens
   * @param {number} chosen A row, or -1.
   */
  paint(run, frame, points, lens, chosen) {
    const { context } = this;
    const at = points.map((value, index) => (index % 2 ? lens.top : lens.left) + value * lens.scale);
    context.clearRect(0, 0, context.canvas.width, context.canvas.height);
    this.paintGround(run, frame, lens);
    this.paintOutlines(frame.stage, lens);
    this.paintLinks(frame, at, lens);
    this.paintAgents(frame, at, lens);
    if (chosen >= 0) {
      const ring = new Path2D();
      const radius = Math.max(widthOf(frame, chosen) * lens.scale * 0.6, 4 * lens.density) + 4 * lens.density;
      ring.arc(at[2 * chosen], at[2 * chosen + 1], radius, 0, 2 * Math.PI);
      this.strokeClearly(ring, "#fff", lens);
    }
  }

  /**
   * @param {Run} run
   * @param {Frame} frame
   * @param {Lens} lens
   */
  paintGround({ terrain }, frame, { left, top, scale }) {
    const { context } = this;
    const { stage } = frame;
    const [width, height] = stage.extent.map((length) => length * scale);
    const isHex = stage.space === "hex" && stage.cellSize === 1;
    context.fillStyle = `rgb(${stage.ground})`;
    if (stage.isOpen) context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    if (terrain) {
      const [x, y, right, bottom] = terrain.bounds.map((length) => length * scale);
      context.drawImage(terrain.picture, left + x, top + y, right - x, bottom - y);
    } else if (stage.layers.length === 0) {
      context.fillRect(left, top, width, height);
    } else {
      context.imageSmoothingEnabled = isHex;
      const covered = stage.cells.map((count) => count * stage.cellSize * scale);
      const [across, down] = stage.space === "continuous" ? covered : [width, height];
      context.drawImage(this.groundOf(frame, isHex), left, top, across, down);
      context.imageSmoothingEnabled = true;
    }
  }

  /**
   * @param {Frame} frame
   * @param {boolean} isHex
   */
  groundOf(frame, isHex) {
    const { sheet } = this.ground;
    if (this.ground.frame !== frame) {
      let colors = cellColors(frame);
      let [width, height] = frame.stage.cells;
      if (isHex) {
        const hexes = this.hexes.get(frame.stage) ?? hexPixels(frame.stage);
        const byCell = new Int32Array(colors.buffer);
        this.hexes.set(frame.stage, hexes);
        colors = new Uint8ClampedArray(hexes.pixels.map((cell) => (cell < 0 ? 0 : byCell[cell])).buffer);
        ({ width, height } = hexes);
      }
      Object.assign(sheet.canvas, { width, height });
      sheet.putImageData(new ImageData(colors, width, height), 0, 0);
      this.ground.frame = frame;
    }
    return sheet.canvas;
  }

  /**
   * A dark line lies under the coloured one, so that it shows on any ground.
   * @param {Path2D} path
   * @param {string} color
   * @param {Lens} lens
   */
  strokeClearly(path, color, { density }) {
    Object.assign(this.context, { strokeStyle: "#0f1216a0", lineWidth: 4 * density, lineJoin: "round" }).stroke(path);
    Object.assign(this.context, { strokeStyle: color, lineWidth: 2 * density }).stroke(path);
  }

  /**
   * @param {Stage} stage
   * @param {Lens} lens
   */
  paintOutlines(stage, lens) {
    const scale = lens.scale * stage.unit;
    for (const { color, lines } of stage.outlines) {
      const path = new Path2D();
      for (const line of lines) {
        line.forEach(([x, y], index) => {
          path[index ? "lineTo" : "moveTo"](lens.left + x * scale, lens.top + y * scale);
        });
      }
      this.strokeClearly(path, color, lens);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Float64Array} at
   * @param {Lens} lens
   */
  paintLinks(frame, at, lens) {
    const { context } = this;
    const { stage } = frame;
    const periods = stage.extent.map((length, axis) =>
      stage.wraps[axis] && stage.space !== "none" ? length * lens.scale : Infinity,
    );
    context.save();
    if (!stage.isOpen) {
      context.beginPath();
      context.rect(lens.left, lens.top, stage.extent[0] * lens.scale, stage.extent[1] * lens.scale);
      context.clip();
    }
    stage.networks.forEach(({ color, isDirected }, network) => {
      const ends = frame.links[network];
      Object.assign(context, { strokeStyle: color, lineWidth: lens.density, globalAlpha: frame.opacities[network] });
      for (let link = 0; link < ends.length; link += 2) {
        const [from, to] = [2 * ends[link], 2 * ends[link + 1]];
        const [dx, dy] = periods.map((period, axis) => {
          const way = at[to + axis] - at[from + axis];
          return Math.abs(way) > period / 2 ? way - Math.sign(way) * period : way;
        });
        context.beginPath();
        // One that goes round an edge leaves from one end and arrives at the other.
        context.moveTo(at[from], at[from + 1]);
        context.lineTo(at[from] + dx, at[from + 1] + dy);
        context.moveTo(at[to] - dx, at[to + 1] - dy);
        context.lineTo(at[to], at[to + 1]);
        if (isDirected) this.addArrowhead(at[to], at[to + 1], Math.atan2(dy, dx), widthOf(frame, to / 2) * lens.scale);
        context.stroke();
      }
    });
    context.restore();
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} angle
   * @param {number} width That of the agent that it points at.
   */
  addArrowhead(x, y, angle, width) {
    const [tipX, tipY] = [x - (Math.cos(angle) * width) / 2, y - (Math.sin(angle) * width) / 2];
    const length = clamp(width / 2, 5, 14);
    for (const side of [angle - 0.4, angle + 0.4]) {
      this.context.moveTo(tipX, tipY);
      this.context.lineTo(tipX - Math.cos(side) * length, tipY - Math.sin(side) * length);
    }
  }

  /**
   * @param {Frame} frame
   * @param {Float64Array} at
   * @param {Lens} lens
   */
  paintAgents(frame, at, { scale, density }) {
    const { context } = this;
    const { marks } = frame;
    let fill = -1;
    for (let row = 0; row < frame.size; row++) {
      const [x, y, size] = [at[2 * row], at[2 * row + 1], widthOf(frame, row)];
      const width = Math.max(size * scale, 2 * density);
      const isInView =
        x > -width && y > -width && x < context.canvas.width + width && y < context.canvas.height + width;
      if (size === 0 || !isInView) continue;

      const figure = frame.stage.figures[marks.figure[row]];
      if (width >= SMALLEST_FIGURE && figure.picture !== null) {
        const angle = (2 * Math.PI * marks.direction[row]) / DIRECTIONS;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        context.setTransform(cos, sin, -sin, figure.rotates ? cos : 1, x, y);
        const stamp = this.stamp(figure.picture, figure.tint ? marks.color[row] : 0xffffff, width);
        context.drawImage(stamp, -width / 2, -width / 2, width, width);
        context.resetTransform();
        continue;
      }
      if (marks.color[row] !== fill) {
        fill = marks.color[row];
        context.fillStyle = cssOf(fill);
      }
      if (figure.isSquare || width < 3) {
        context.fillRect(x - width / 2, y - width / 2, width, width);
      } else {
        context.beginPath();
        context.arc(x, y, width / 2, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /**
   * A picture multiplied by a colour, at about the size that it is drawn in, since shrinking far would skip pixels.
   * @param {number} picture
   * @param {number} color
   * @param {number} width
   */
  stamp(picture, color, width) {
    const halvings = clamp(Math.floor(Math.log2(this.pictures[picture].width / width)), 0, 2);
    const key = (picture * 3 + halvings) * 2 ** 24 + (color & 0xf8f8f8);
    let stamp = this.stamps.get(key);
    if (!stamp) {
      const side = this.pictures[picture].width >> halvings;
      const sheet = newSheet(side, side);
      sheet.imageSmoothingQuality = "high";
      sheet.fillStyle = cssOf(color);
      sheet.fillRect(0, 0, side, side);
      for (const operation of /** @type {const} */ (["multiply", "destination-in"])) {
        sheet.globalCompositeOperation = operation;
        sheet.drawImage(this.pictures[picture], 0, 0, side, side);
      }
      if (this.stamps.size === MOST_STAMPS) this.stamps.clear();
      stamp = sheet.canvas;
      this.stamps.set(key, stamp);
    }
    return stamp;
  }
}
