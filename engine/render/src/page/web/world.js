// The canvas: what part of the world it shows, and the pointer and keys that move it or pick an agent.
import { byId, clamp } from "./dom.js";
import { Painter, pointsOf, widthOf } from "./drawing.js";

/** @import { Run } from "./data.js" */

const MOST_ZOOM = 32;
/** In the page's pixels: how near a click must be, and how far a pointer may slip in one. */
const REACH = 22;
const SLIP = 6;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class World {
  /**
   * @param {ImageBitmap[]} pictures
   * @param {{pick: (id: ?number) => void, redraw: () => void, toggle: () => void}} player
   */
  constructor(pictures, player) {
    this.canvas = byId("world", HTMLCanvasElement);
    this.painter = new Painter(/** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d")), pictures);
    this.player = player;
    this.zoom = 1;
    /** The point in the middle, as shares of the world's width and height. */
    this.middle = [0.5, 0.5];
    /** Whether the middle keeps to the chosen agent. */
    this.isFollowing = false;
    /** The world's size on the page. */
    this.size = [1, 1];
    /** @type {(x: number, y: number, reach: number) => ?number} */
    this.agentAt = () => null;
    this.listenToPointers();
    this.listenToKeys();
    new ResizeObserver(player.redraw).observe(this.canvas);
  }

  /**
   * @param {Run} run
   * @param {number} time A frame's number, with part of the way to the next.
   * @param {?number} chosen An agent's id.
   */
  show(run, time, chosen) {
    const { canvas } = this;
    const [frame, next] = run.frames.slice(time, time + 2);
    const points = pointsOf(frame, next, time % 1);
    const row = chosen === null ? -1 : frame.marks.id.indexOf(chosen);
    const [x, y, right, bottom] = frame.bounds.map(
      (edge, side) => edge + ((next?.bounds[side] ?? edge) - edge) * (time % 1),
    );
    const [corner, span] = [
      [x, y],
      [right - x, bottom - y],
    ];
    if (this.isFollowing && row >= 0)
      this.middle = span.map((length, axis) => (points[2 * row + axis] - corner[axis]) / length);

    canvas.parentElement?.style.setProperty("--shape", String(frame.stage.extent[0] / frame.stage.extent[1]));
    const density = Math.min(devicePixelRatio, 3);
    const room = [canvas.clientWidth, canvas.clientHeight];
    // Terrain has no edge, so it fills the canvas.
    const scale = (run.terrain ? Math.max : Math.min)(room[0] / span[0], room[1] / span[1]) * this.zoom;
    this.size = span.map((length) => length * scale);
    this.middle = this.middle.map((share, axis) => {
      const margin = Math.min(room[axis] / this.size[axis] / 2, 0.5);
      return clamp(share, margin, 1 - margin);
    });
    const [left, top] = room.map(
      (length, axis) => length / 2 - this.middle[axis] * this.size[axis] - corner[axis] * scale,
    );

    const [width, height] = room.map((length) => Math.round(length * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.painter.paint(
      run,
      frame,
      points,
      { left: left * density, top: top * density, scale: scale * density, density },
      row,
    );

    this.agentAt = (x, y, reach) => {
      let [nearest, least] = [-1, Infinity];
      for (let row = 0; row < frame.size; row++) {
        const gap = Math.hypot(left + points[2 * row] * scale - x, top + points[2 * row + 1] * scale - y);
        if (gap <= least && gap <= Math.max(reach, (widthOf(frame, row) * scale) / 2)) [nearest, least] = [row, gap];
      }
      return frame.marks.id[nearest] ?? null;
    };
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    this.canvas.classList.toggle("zoomed", this.zoom > 1);
    this.player.redraw();
  }

  /** @param {number[]} pixels */
  panBy(pixels) {
    this.middle = this.middle.map((share, axis) => share + pixels[axis] / this.size[axis]);
    this.isFollowing = false;
    this.player.redraw();
  }

  listenToPointers() {
    const { canvas } = this;
    /** @type {Map<number, number[]>} */
    const pointers = new Map();
    let travelled = 0;
    const spread = () => {
      const [first, second] = pointers.values();
      return second ? Math.hypot(first[0] - second[0], first[1] - second[1]) : 1;
    };
    canvas.addEventListener("pointerdown", (event) => {
      travelled = pointers.size > 0 ? Infinity : 0;
      pointers.set(event.pointerId, [event.clientX, event.clientY]);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const [from, before] = [pointers.get(event.pointerId), spread()];
      if (!from) return;
      const way = [from[0] - event.clientX, from[1] - event.clientY];
      pointers.set(event.pointerId, [event.clientX, event.clientY]);
      travelled += Math.hypot(...way);
      if (travelled > SLIP) this.panBy(way.map((pixels) => pixels / pointers.size));
      if (before > 0) this.zoomBy(spread() / before);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (pointers.delete(event.pointerId) && travelled <= SLIP)
        this.player.pick(this.agentAt(event.offsetX, event.offsetY, REACH));
    });
    canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
    // A trackpad's pinch comes as a wheel with Ctrl. A plain wheel scrolls the page.
    const onWheel = (/** @type {WheelEvent} */ event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoomBy(2 ** clamp(-event.deltaY / 100, -0.5, 0.5));
    };
    canvas.addEventListener("wheel", onWheel, { passive: false });
    byId("zoom-in", HTMLButtonElement).addEventListener("click", () => this.zoomBy(2));
    byId("zoom-out", HTMLButtonElement).addEventListener("click", () => this.zoomBy(0.5));
  }

  listenToKeys() {
    const { canvas, player } = this;
    /** @type {Record<string, () => void>} */
    const keys = {
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(0.5),
      " ": player.toggle,
      Enter: () => player.pick(this.agentAt(canvas.clientWidth / 2, canvas.clientHeight / 2, Infinity)),
    };
    for (const [key, way] of Object.entries(ARROWS)) keys[key] = () => this.panBy(way.map((sign) => 40 * sign));
    canvas.addEventListener("keydown", (event) => {
      if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
  }
}
