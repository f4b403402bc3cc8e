// Reading what page/packing.rs has written.

/**
 * @typedef {object} Plot
 * @property {string} title
 * @property {?string} unit
 * @property {?number[]} edges Set for a histogram, whose lines are its bins.
 * @property {{label: string, color: string, values: (number | null)[]}[]} lines
 *
 * @typedef {{ticks: number[], plots: Plot[]}} Plots
 *
 * @typedef {object} Summary What is known of a run before it is unpacked.
 * @property {{label: string, value: unknown}[]} choices
 * @property {Record<"seeds" | "overrides", [number, string][]>} settings Each with the tick from which it held.
 * @property {?string} ending
 * @property {string[]} notes
 * @property {Plots} plots
 *
 * @typedef {{runs: Summary[], pictures: ImageBitmap[], notes: string[]}} Overview
 *
 * @typedef {object} Stage What stays the same until the model is changed.
 * @property {"grid" | "hex" | "continuous" | "none"} space
 * @property {number[]} extent
 * @property {boolean[]} wraps
 * @property {boolean} isOpen
 * @property {number} unit The length that positions are counted in.
 * @property {number[]} cells Columns and rows.
 * @property {number} cellSize
 * @property {number[]} ground
 * @property {string[]} layers
 * @property {{picture: ?number, rotates: boolean, tint: boolean, isSquare: boolean}[]} figures
 * @property {{label: string, color: ?string, legend: string[][], fields: string[]}[]} species
 * @property {{label: string, color: string, isDirected: boolean}[]} networks
 * @property {{color: string, lines: number[][][]}[]} outlines
 *
 * @typedef {object} Frame
 * @property {number} tick
 * @property {?string} date
 * @property {Stage} stage
 * @property {number[]} bounds Left, top, right and bottom.
 * @property {number} size How many agents it has.
 * @property {Record<typeof COLUMNS[number], Int32Array>} marks
 * @property {Int32Array} next For each agent, its place in the next frame, or -1.
 * @property {number[]} counts
 * @property {{palette: Uint8Array, shades: Uint8Array, blanks: Uint8Array}[]} layers
 * @property {string[][]} ranges
 * @property {Int32Array[]} links
 * @property {number[]} opacities
 * @property {?string[][]} colorKey
 * @property {?string[][]} fields By species and field, a line for each agent. An empty one is as it was.
 *
 * @typedef {object} Run
 * @property {Frame[]} frames
 * @property {number} fps
 * @property {?string} colorBy
 * @property {?{bounds: number[], picture: ImageBitmap}} terrain
 * @property {Uint8Array<ArrayBuffer>} save It is empty if there was no room.
 */

const COLUMNS = /** @type {const} */ (["id", "x", "y", "direction", "species", "figure", "color", "size", "born"]);
const PALETTE_BYTES = 1024;

/** @param {string} text */
function fromBase64(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** @param {number} number The overview is first, and then each run. */
function block(number) {
  return fromBase64(document.querySelectorAll('script[type="text/plain"]')[number].textContent);
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function inflated(bytes) {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/** @param {string} file A PNG, in base 64. */
function pictureOf(file) {
  return createImageBitmap(new Blob([fromBase64(file)]));
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
function partsOf(bytes) {
  const view = new DataView(bytes.buffer);
  const parts = [];
  for (let at = 0; at < bytes.length; ) {
    const end = at + 4 + view.getUint32(at, true);
    parts.push(bytes.subarray(at + 4, end));
    at = end;
  }
  return parts;
}

class Numbers {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.at = 0;
  }

  next() {
    let whole = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      byte = this.bytes[this.at++];
      whole |= (byte & 0x7f) << shift;
    }
    return (whole >>> 1) ^ -(whole & 1);
  }
}

/**
 * @param {number} size
 * @param {Numbers} origins
 * @param {Numbers[]} columns
 * @param {Frame | undefined} before Its `next` is filled in.
 */
function readMarks(size, origins, columns, before) {
  const places = new Int32Array(size).fill(-1);
  for (let row = 0, place = -1; row < size; row++) {
    const step = origins.next();
    if (step !== 0 && before) {
      place += step;
      places[row] = place;
      before.next[place] = row;
    }
  }
  const entries = COLUMNS.map((name, column) => {
    const values = new Int32Array(size);
    const earlier = before?.marks[name] ?? values;
    for (let row = 0; row < size; row++) {
      const like = places[row] >= 0 ? earlier[places[row]] : row > 0 ? values[row - 1] : 0;
      values[row] = like + columns[column].next();
    }
    return [name, values];
  });
  return /** @type {Frame["marks"]} */ (Object.fromEntries(entries));
}

/**
 * @param {Stage} stage
 * @param {Numbers} ground Its changes become the values, in place.
 * @param {boolean} follows Whether the frame before is of the same stage.
 */
function readLayers(stage, ground, follows) {
  const cells = stage.cells[0] * stage.cells[1];
  const length = stage.layers.length * (PALETTE_BYTES + 2 * cells);
  if (follows) {
    for (let at = ground.at; at < ground.at + length; at++) ground.bytes[at] += ground.bytes[at - length];
  }
  const take = (/** @type {number} */ count) => {
    ground.at += count;
    return ground.bytes.subarray(ground.at - count, ground.at);
  };
  return stage.layers.map(() => ({ palette: take(PALETTE_BYTES), shades: take(cells), blanks: take(cells) }));
}

/**
 * @param {Stage} stage
 * @param {Numbers} links
 * @param {Frame | undefined} before
 */
function readLinks(stage, links, before) {
  return stage.networks.map((_, network) => {
    const count = links.next();
    return before && count < 0 ? before.links[network] : new Int32Array(2 * count).map(() => links.next());
  });
}

/** @returns {Promise<Overview>} */
export async function readOverview() {
  const overview = await inflated(block(0)).json();
  return { ...overview, pictures: await Promise.all(overview.pictures.map(pictureOf)) };
}

/**
 * @param {number} number
 * @returns {Promise<Run>}
 */
export async function readRun(number) {
  const [packedDescription, packedFrames, packedFields, save] = partsOf(block(number + 1));
  const { fps, colorBy, terrain, ...description } = await inflated(packedDescription).json();
  const fields = await inflated(packedFields).json();
  const bytes = new Uint8Array(await inflated(packedFrames).arrayBuffer());
  const [ground, links, origins, ...columns] = partsOf(bytes).map((part) => new Numbers(part));

  /** @type {Frame[]} */
  const frames = [];
  for (const { stage: stageNumber, marks: size, ...described } of description.frames) {
    const stage = description.stages[stageNumber];
    const before = frames.at(-1)?.stage === stage ? frames.at(-1) : undefined;
    frames.push({
      ...described,
      stage,
      size,
      marks: readMarks(size, origins, columns, before),
      next: new Int32Array(size).fill(-1),
      layers: readLayers(stage, ground, before !== undefined),
      links: readLinks(stage, links, before),
      fields: fields[frames.length],
    });
  }
  return { frames, fps, colorBy, save, terrain: terrain && { ...terrain, picture: await pictureOf(terrain.file) } };
}
