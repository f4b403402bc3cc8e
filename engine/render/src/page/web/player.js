// Which run is shown, and how far it has come.
import { showChoices } from "./choices.js";
import { readOverview, readRun } from "./data.js";
import { byId, element, numeral } from "./dom.js";
import { Inspector } from "./inspector.js";
import { showLegend } from "./legend.js";
import { Chart, DARK } from "./plots.js";
import { World } from "./world.js";

/** @import { Frame, Overview, Run, Summary } from "./data.js" */

const statusLine = byId("status", HTMLElement);
const timeline = byId("timeline", HTMLInputElement);
const playButton = byId("play", HTMLButtonElement);

/**
 * @param {string} id
 * @param {?string} text With none, it is hidden.
 */
function say(id, text) {
  Object.assign(byId(id, HTMLElement), { textContent: text, hidden: !text });
}

/**
 * @param {Summary["settings"]} settings
 * @returns {string} Its seeds, in words.
 */
function showSettings({ seeds, overrides }) {
  const since = (/** @type {number} */ tick) => (tick > seeds[0][0] ? ` from tick ${numeral(tick)}` : "");
  const list = byId("overrides", HTMLElement);
  list.hidden = overrides.length === 0;
  list.lastElementChild?.replaceChildren(
    ...overrides.map(([tick, text]) => element("li", element("code", text), since(tick))),
  );
  return seeds.map(([tick, seed]) => seed + since(tick)).join(", then ");
}

/** @param {Run} run */
function offerSave({ save }) {
  const link = byId("download", HTMLAnchorElement);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([save], { type: "application/octet-stream" }));
  link.download = `${
    document.title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "run"
  }.fauna`;
  link.style.display = save.length > 0 ? "" : "none";
  say(
    "saved-note",
    save.length > 0
      ? "Faunarium can rewind it, change it and run it on."
      : "The page does not hold this run as a file.",
  );
  byId("saved", HTMLElement).hidden = false;
}

class Player {
  /**
   * @param {Overview} overview
   * @param {Run} run The first.
   */
  constructor(overview, run) {
    this.overview = overview;
    this.run = run;
    this.number = 0;
    /** The run that was chosen last, which may still be being unpacked. */
    this.wanted = 0;
    /** A frame's number, with part of the way to the next. */
    this.time = 0;
    /** @type {?number} The tick that was shown before a run was chosen that may lack it. */
    this.heldTick = null;
    this.isPlaying = false;
    /** @type {?number} When the last picture was drawn, if it is playing. */
    this.clock = null;
    this.isStale = false;
    /** @type {Frame | undefined} The one that all but the world shows. */
    this.described = undefined;
    /** @type {Chart[]} */
    this.charts = [];
    this.inspector = new Inspector(run, null);
    this.world = new World(overview.pictures, {
      pick: (id) => this.pick(id),
      redraw: () => this.refresh(),
      toggle: () => this.toggle(),
    });

    playButton.addEventListener("click", () => this.toggle());
    timeline.addEventListener("input", () => this.goTo(timeline.valueAsNumber));
    byId("previous-agent", HTMLElement).addEventListener("click", () => this.pickNeighbor(-1));
    byId("next-agent", HTMLElement).addEventListener("click", () => this.pickNeighbor(1));
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.pick(null);
      // Further down, it is for scrolling.
      if (event.key !== " " || event.target !== document.body || scrollY > 0) return;
      event.preventDefault();
      this.toggle();
    });
    DARK.addEventListener("change", () => this.introduce());
    showChoices(overview.runs, (number) => this.choose(number));
    this.introduce();
  }

  frame() {
    return this.run.frames[Math.floor(this.time)];
  }

  /** @param {number} tick */
  frameAt(tick) {
    return Math.max(
      this.run.frames.findLastIndex((frame) => frame.tick <= tick),
      0,
    );
  }

  /** @param {number} number */
  async choose(number) {
    this.wanted = number;
    const run = await readRun(number);
    if (this.wanted !== number) return;
    const tick = this.heldTick ?? this.frame().tick;
    Object.assign(this, { run, number, heldTick: this.isPlaying ? null : tick, inspector: new Inspector(run, null) });
    this.time = this.frameAt(tick);
    this.introduce();
  }

  /** Shows all that belongs to the run as a whole. */
  introduce() {
    const { runs, notes } = this.overview;
    const { settings, ending, plots, notes: ownNotes } = runs[this.number];
    const { frames } = this.run;
    const [first, last] = [frames[0], frames[frames.length - 1]].map(({ tick }) => numeral(tick));
    const among = runs.length > 1 ? `One of ${runs.length} runs: ticks` : "Ticks";
    statusLine.textContent = `${among} ${first} to ${last}, seed ${showSettings(settings)}`;
    timeline.max = String(frames.length - 1);
    byId("tick", HTMLElement).style.minWidth = `${4 + last.length}ch`;
    say("ending", ending && `Tick ${last}. ${ending}`);
    say("notes", [...notes, ...ownNotes].join(" "));
    offerSave(this.run);

    const all = runs.map((run) => run.plots);
    this.charts = plots.plots.map(
      (plot) => new Chart(plot, plots.ticks, all, (tick) => this.goTo(this.frameAt(Math.round(tick)))),
    );
    this.charts.sort((a, b) => Number(a.isFlat) - Number(b.isFlat));
    byId("plots", HTMLElement).replaceChildren(...this.charts.map((chart) => chart.figure));
    this.refresh();
  }

  /** @param {boolean} isPlaying */
  play(isPlaying) {
    Object.assign(this, { isPlaying, clock: null, heldTick: null, time: Math.floor(this.time) });
    playButton.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
    this.refresh();
  }

  toggle() {
    if (!this.isPlaying && this.time >= this.run.frames.length - 1) this.time = 0;
    this.play(!this.isPlaying);
  }

  /** @param {number} frame */
  goTo(frame) {
    this.time = frame;
    this.play(false);
  }

  /** @param {?number} id */
  pick(id) {
    this.inspector = new Inspector(this.run, id);
    this.world.isFollowing = id !== null;
    this.refresh();
  }

  /** @param {number} step */
  pickNeighbor(step) {
    const ids = this.frame().marks.id;
    const row = ids.indexOf(this.inspector.id ?? 0);
    this.pick(ids.at((row < 0 ? Math.min(step, 0) : row + step) % ids.length) ?? null);
  }

  refresh() {
    this.described = undefined;
    this.drawSoon();
  }

  drawSoon() {
    if (!this.isStale) requestAnimationFrame((now) => this.draw(now));
    this.isStale = true;
  }

  /** @param {number} now In milliseconds. */
  draw(now) {
    this.isStale = false;
    if (this.isPlaying) {
      // A tab that was hidden goes on from where it was.
      const seconds = Math.min(now - (this.clock ?? now), 250) / 1000;
      const last = this.run.frames.length - 1;
      this.time = Math.min(this.time + seconds * this.run.fps * Number(byId("speed", HTMLSelectElement).value), last);
      this.clock = now;
      if (this.time === last) this.play(false);
      this.drawSoon();
    }
    this.world.show(this.run, this.time, this.inspector.id);
    if (this.described !== this.frame()) this.describe(this.frame());
  }

  /** @param {Frame} frame */
  describe(frame) {
    const when = [`tick ${numeral(frame.tick)}`, frame.date].filter(Boolean);
    this.described = frame;
    timeline.value = String(Math.floor(this.time));
    timeline.setAttribute("aria-valuetext", when.join(", "));
    byId("tick", HTMLElement).textContent = when.join("\n");
    showLegend(this.run, frame);
    this.inspector.show(frame);
    for (const chart of this.charts) chart.show(frame.tick);
  }
}

async function start() {
  statusLine.textContent = "Unpacking…";
  const player = new Player(await readOverview(), await readRun(0));
  byId("player", HTMLElement).hidden = false;
  player.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
}

start().catch((error) => {
  statusLine.textContent = "The world cannot be shown. This file is damaged, or the browser is from before 2023.";
  throw error;
});
