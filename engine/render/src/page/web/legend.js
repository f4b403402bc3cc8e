// What the world's colours mean.
import { byId, element, numeral, swatch } from "./dom.js";

/** @import { Frame, Run } from "./data.js" */

/**
 * @param {Uint8Array} palette
 * @param {number[]} ground
 */
function scaleOf(palette, ground) {
  const stops = Array.from({ length: 18 }, (_, stop) => {
    const [red, green, blue, opacity] = palette.subarray(4 * 15 * stop);
    return `rgb(${red} ${green} ${blue} / ${opacity / 255})`;
  });
  const scale = swatch(`linear-gradient(to right, ${stops}), rgb(${ground})`);
  scale.className = "scale";
  return scale;
}

/**
 * @param {Run} run
 * @param {Frame} frame
 */
export function showLegend({ colorBy }, { stage, counts, colorKey, layers, ranges, opacities }) {
  const entry = (/** @type {string[]} */ [label, color]) => element("li", swatch(color), label);
  const ofSpecies = stage.species.flatMap(({ label, color, legend }, species) => {
    const count = element("b", numeral(counts[species]));
    if (colorKey) return [element("li", label, count)];
    if (color && legend.length === 0) return [element("li", swatch(color), label, count)];
    return [element("li", label, count), ...legend.map(entry)];
  });
  const ofField = colorKey ? [element("li", `${colorBy}:`), ...colorKey.map(entry)] : [];
  const ofLinks = stage.networks
    .filter((_, network) => opacities[network] > 0)
    .map(({ label, color }) => element("li", Object.assign(swatch(color), { className: "link" }), label));
  const ofLayers = layers.map(({ palette }, layer) => {
    const [low, high] = ranges[layer];
    return element("li", `${stage.layers[layer]}: ${low}`, scaleOf(palette, stage.ground), high);
  });
  byId("legend", HTMLElement).replaceChildren(...ofSpecies, ...ofField, ...ofLinks, ...ofLayers);
}
