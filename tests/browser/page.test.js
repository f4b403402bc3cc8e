// The page of a run, driven in Chromium. Every test also fails on a console error or a request.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "faunarium-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

function faunarium(...words) {
  return execFileSync(process.env.FAUNARIUM_COMMAND, words, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

function write(model, files) {
  mkdirSync(join(folder, model));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, model, name), text);
}

/** Renders a page, and opens it paused at its start, unless the settings say otherwise. */
async function visit(words, check, settings = {}) {
  const url = pathToFileURL(join(folder, "page.html")).href;
  faunarium("render", ...words.split(" "), "--out", "page.html");
  const page = await browser.newPage({ reducedMotion: "reduce", viewport: { width: 1200, height: 900 }, ...settings });
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  page.on("dialog", (dialog) => faults.push(dialog.message()) && dialog.dismiss());
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  await page.locator("#tick", { hasText: "tick" }).waitFor();
  await check(page);
  await page.close();
  assert.deepEqual(faults, []);
}

function drawn(page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

async function textOf(page, selector) {
  await drawn(page);
  return (await page.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ").trim();
}

async function goTo(page, frame) {
  await page.getByLabel("Timeline").fill(String(frame));
  await drawn(page);
}

/** Where a point of a world that is 10 by 10 lies on the canvas. */
async function pointOf(page, x, y) {
  const { width, height } = await page.locator("#world").boundingBox();
  const scale = Math.min(width, height) / 10;
  return { x: width / 2 + (x - 5) * scale, y: height / 2 + (y - 5) * scale };
}

async function colorAt(page, x, y) {
  const read = (canvas, { x, y }) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3);
  return page.locator("#world").evaluate(read, await pointOf(page, x, y));
}

// Ant 1 walks east along row 2, a cell a tick, and leaves a trail. Ant 2 has a child at tick 3, and dies at 5.
write("ants", {
  "scenario.yaml": `name: Ants
ticks: 8
seed: 1
params: { meal: 2, food: seeds }
world: { size: [10, 10] }
layers: { trail: { max: 1, colors: ["#000000", "#00ff00"] } }
species: { ant: { agents: [{ at: [0, 2] }, { at: [7, 7] }] } }
metrics: { mass: { max: ant.mass }, masses: { histogram: ant.mass, bins: [0, 10, 100] } }`,
  "ant.lua": `return species {
  look = { shape = "square", color = "#ff0000" },
  state = { mass = 0, food = "", path = list() },
  step = function(me)
    if me.id == 1 then
      me:deposit("trail", 1)
      table.insert(me.path, me.x)
      me:move(vec(1, 0))
      me.mass, me.food = me.mass + world.params.meal, world.params.food
    elseif me.id == 2 and world.tick == 2 then
      me:reproduce({ at = vec(5, 5) })
    elseif me.id == 2 and world.tick == 4 then
      me:die()
    end
  end,
}`,
  "README.md": "# Ants\n\n## Purpose\n\nThey *walk*.",
  "grid.yaml":
    "name: Meals\nscenario: .\nreplicates: 2\nvary: { params.meal: [10, 1, 3], params.food: [seeds, crumbs] }",
});

test("the world, the plots and the fields follow the timeline", () =>
  visit("ants", async (page) => {
    assert.deepEqual(await colorAt(page, 0.5, 2.5), [255, 0, 0]);
    await goTo(page, 4);
    assert.equal(await textOf(page, "#tick"), "tick 4");
    assert.deepEqual(await colorAt(page, 3.5, 2.5), [0, 255, 0]);
    assert.deepEqual(await colorAt(page, 4.5, 2.5), [255, 0, 0]);
    assert.deepEqual(await colorAt(page, 5.5, 2.5), [0, 0, 0]);
    assert.equal(await textOf(page, "#plots .key b"), "3 8");

    await page.locator("#world").click({ position: await pointOf(page, 4.5, 2.5) });
    assert.equal(await textOf(page, "#agent"), "ant #1");
    assert.equal(await textOf(page, "#fields"), "place (4, 2) age 4 generation 0 food seeds mass 8 path 0, 1, 2, 3");
    await goTo(page, 0);
    assert.equal(await textOf(page, "#fields"), "place (0, 2) age 0 generation 0 food empty mass 0 path empty");

    const plot = page.getByRole("img", { name: "A plot of population" });
    await plot.click({ position: { x: (await plot.boundingBox()).width - 3, y: 50 } });
    assert.equal(await textOf(page, "#tick"), "tick 8");
    assert.equal(await textOf(page, "#plots .key b"), "2 16");
  }));

test("an agent that is not alive says when it was", () =>
  visit("ants", async (page) => {
    await page.locator("#world").click({ position: await pointOf(page, 7.5, 7.5) });
    await goTo(page, 7);
    assert.equal(await textOf(page, "#agent, #fields-note"), "ant #2 It was last seen at tick 4.");
    await page.locator("#world").click({ position: await pointOf(page, 5.5, 5.5) });
    assert.match(await textOf(page, "#agent, #fields"), /^ant #3 place \(5, 5\) age \d generation 1/);
    await goTo(page, 1);
    assert.equal(await textOf(page, "#fields-note"), "It is first seen at tick 3.");
  }));

test("it plays by itself to the end", () =>
  visit(
    "ants",
    async (page) => {
      await page.locator("#tick", { hasText: "tick 8" }).waitFor();
      await page.getByRole("button", { name: "Play" }).waitFor();
    },
    { reducedMotion: "no-preference" },
  ));

test("all of it works by keyboard", () =>
  visit("ants", async (page) => {
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const tabTo = async (selector) => {
      for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
        assert.ok(presses < 20, selector);
        await press("Tab");
      }
    };
    await tabTo("#world");
    await press("Enter");
    assert.equal(await textOf(page, "#agent"), "ant #2");
    await press("+");
    await drawn(page);
    assert.deepEqual(await colorAt(page, 5, 5), [255, 0, 0], "the view follows it");
    await tabTo("#timeline");
    await press("ArrowRight", "ArrowRight");
    assert.equal(await textOf(page, "#tick"), "tick 2");
    await tabTo("#previous-agent");
    await press("Enter");
    assert.equal(await textOf(page, "#agent"), "ant #1");
    await tabTo("summary");
    await press("Tab", "Enter");
    assert.match(await textOf(page, "details[open]"), /^ant.lua return species/);
  }));

test("the saved run that it offers replays, and is the run that it shows", () =>
  visit("ants", async (page) => {
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download the saved").click()]);
    assert.equal(download.suggestedFilename(), "ants.fauna");
    await download.saveAs(join(folder, "got.fauna"));
    const hashOf = (...words) => JSON.parse(faunarium("run", ...words, "--json")).hash;
    assert.equal(hashOf("got.fauna", "--ticks", "0"), hashOf("ants"));
    faunarium("replay", "got.fauna");
  }));

test("a saved run is shown from its start, through a change of its model", async () => {
  write("later", {
    "scenario.yaml": "name: Ants\nworld: { size: [10, 10] }\nspecies: { ant: }",
    "ant.lua": 'return species { look = { shape = "square", color = "#0000ff" }, state = { mass = 0, wings = 2 } }',
  });
  faunarium("run", "ants", "--ticks", "2", "--save", "half.fauna");
  faunarium("run", "half.fauna", "--scripts", "later", "--ticks", "2", "--save", "whole.fauna");
  await visit("whole.fauna", async (page) => {
    await page.locator("#world").click({ position: await pointOf(page, 0.5, 2.5) });
    await goTo(page, 1);
    assert.deepEqual(await colorAt(page, 1.5, 2.5), [255, 0, 0]);
    await goTo(page, 4);
    assert.deepEqual(await colorAt(page, 2.5, 2.5), [0, 0, 255]);
    assert.equal(await textOf(page, "#fields"), "place (2, 2) age 4 generation 0 mass 4 wings 2");
  });
});

test("each of an experiment's controls picks its run, at the same tick", async () => {
  faunarium("sweep", "ants/grid.yaml", "--out", "results");
  for (const source of ["ants/grid.yaml", "results"]) {
    await visit(source, async (page) => {
      const shows = async (text) => {
        await page.locator("#agent.hint").waitFor();
        await page.locator("#world").click({ position: await pointOf(page, 5.5, 2.5) });
        assert.match(await textOf(page, "#fields"), text);
      };
      assert.equal(await textOf(page, "h1, #about em"), "Meals walk");
      await goTo(page, 5);
      await shows(/food seeds mass 50 /);
      await page.getByLabel("meal", { exact: true }).fill("1");
      await shows(/food seeds mass 15 /);
      await page.getByLabel("food", { exact: true }).selectOption("crumbs");
      await shows(/food crumbs mass 15 /);
      const first = await textOf(page, "#status");
      await page.getByLabel("replicate", { exact: true }).fill("1");
      await shows(/food crumbs mass 15 /);
      assert.notEqual(await textOf(page, "#status"), first, "it has another seed");
    });
  }
});

test("a thinned run says so, and keeps its last tick and each agent's own fields", async () => {
  write("crowd", {
    "scenario.yaml": "ticks: 101\nworld: { space: continuous, size: [10, 10] }\nspecies: { a: { count: 12000 } }",
    "a.lua": `return species { state = { twice = 0 },
      step = function(me) me.twice = 2 * me.id me:move(vec(1, 0):rotate(7 * math.random())) end }`,
  });
  await visit("crowd --megabytes 1", async (page) => {
    assert.match(await textOf(page, "#notes"), /thinned to fit.* one tick in \d+;.* one agent in \d/);
    await page.getByLabel("Timeline").press("End");
    assert.equal(await textOf(page, "#tick, #plots .key b"), "tick 101 12,000");
    await page.getByLabel("Previous agent").click();
    const [id, twice] = [await textOf(page, "#agent"), await textOf(page, "#fields dd:last-child")];
    assert.equal(Number(twice.replace(",", "")), 2 * Number(id.split("#")[1]));
  });
});

test("in a long run, each frame has its own values in the plots", async () => {
  write("clock", {
    "scenario.yaml": "ticks: 5000\nspecies: { a: { count: 1 } }\nmetrics: { oldest: { max: a.age } }",
    "a.lua": "return species {}",
  });
  await visit("clock", async (page) => {
    for (const frame of [1, 11, 333]) {
      await goTo(page, frame);
      assert.equal(await textOf(page, "#tick"), `tick ${await textOf(page, "figure:first-child .key b")}`);
    }
  });
});

test("it says which seeds and settings the run had, and from when", async () => {
  faunarium("run", "ants", "--ticks", "3", "--seed", "3", "--set", "params.meal=5", "--save", "three.fauna");
  const says = (status, overrides) => async (page) =>
    assert.deepEqual([await textOf(page, "#status"), await textOf(page, "#overrides ul")], [status, overrides]);
  await visit("three.fauna --seed 9 --set params.meal=7", says("Ticks 0 to 3, seed 3", "params.meal=5"));
  await visit(
    "three.fauna --seed 9 --set params.meal=7 --from 0 --ticks 2",
    says("Ticks 0 to 5, seed 3, then 9 from tick 3", "params.meal=5 params.meal=7 from tick 3"),
  );
});

test("a run that ends early has all its ticks, says why, and does not lose the reader's place", async () => {
  write("brief", {
    "scenario.yaml": "params: { fail: 0 }\nspecies: { a: { count: 1 } }",
    "a.lua": `return species { step = function()
      assert(world.params.fail == 0 or world.tick < 3, "too late")
      if world.tick == 9 then world.stop("enough") end
    end }`,
    "study.yaml": "scenario: .\nticks: 100000\nvary: { params.fail: [0, 1] }",
  });
  await visit("brief/study.yaml", async (page) => {
    await goTo(page, 7);
    await page.getByLabel("fail", { exact: true }).fill("1");
    await page.locator("#ending", { hasText: /^Tick 3. The run failed in .*a.lua, line 2: too late/ }).waitFor();
    assert.doesNotMatch(await textOf(page, "#notes, #saved"), /room/);
    await page.getByLabel("fail", { exact: true }).fill("0");
    await page.locator("#ending", { hasText: "enough" }).waitFor();
    assert.equal(await textOf(page, "#tick"), "tick 7");
  });
});

test("a swipe across a plot moves the timeline, and one along the page does not", () =>
  visit(
    "ants",
    async (page) => {
      const plot = page.getByRole("img", { name: "A plot of population" });
      const screen = await page.context().newCDPSession(page);
      const swipe = async (right, down) => {
        await plot.scrollIntoViewIfNeeded();
        const { x, y } = await plot.boundingBox();
        const at = (share) => [{ x: x + 180 + share * right, y: y + 80 + share * down }];
        await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
        for (const share of [0.1, 0.3, 0.6, 1]) {
          await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
          await drawn(page);
        }
        await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      };
      await swipe(4, -70);
      assert.equal(await textOf(page, "#tick"), "tick 0");
      await swipe(140, 4);
      await page.locator("#tick", { hasText: /tick [78]/ }).waitFor();
    },
    { viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true },
  ));

test("users' text stays text", async () => {
  const text = "</script></title><!--data--><img src=x onerror=alert(1)>";
  write("marked", {
    "scenario.yaml": `name: '${text}'\nticks: 3\nparams: { word: a }\nrules: rules.lua
species: { a: { count: 1, label: '${text}' } }\nmetrics: { '${text}': { sum: a.age } }`,
    "a.lua": `return species { state = { word = "${text}" } }`,
    "rules.lua": `return rules { after_tick = function() world.stop("${text}") end }`,
    "README.md": `${text}\n\n![picture](picture.png) [link](javascript:alert(1))`,
    "study.yaml": `scenario: .\nvary: { params.word: ['${text}', b] }`,
  });
  await visit("marked/study.yaml", async (page) => {
    await page.getByLabel("Next agent").click();
    await drawn(page);
    for (const place of [
      "title",
      "h1",
      "#legend",
      "#agent",
      "#fields",
      "#ending",
      "#plots",
      "#choices",
      "#scripts",
      "#overrides",
    ]) {
      assert.ok((await page.locator(place).textContent()).includes(text), place);
    }
    assert.ok((await page.locator("#about").textContent()).includes(text.replace("<!--data-->", "")));
    assert.equal(await page.locator("img, #about a").count(), 0);
  });
});

test("it is dark or light as the reader's system is", async () => {
  for (const [colorScheme, isDark] of [
    ["dark", true],
    ["light", false],
  ]) {
    const check = async (page) => {
      const style = await page.locator("body").evaluate((body) => ({ ...getComputedStyle(body) }));
      const [paper, ink] = [style.backgroundColor, style.color].map((color) => Number(color.match(/\d+/)[0]));
      assert.deepEqual([paper < 60, ink > 200], [isDark, isDark]);
    };
    await visit("ants", check, { colorScheme });
  }
});

test("every shipped scenario is drawn, and fits a phone", async () => {
  const phone = { viewport: { width: 340, height: 640 }, hasTouch: true, isMobile: true };
  for (const scenario of readdirSync(new URL("../../scenarios", import.meta.url))) {
    const check = async (page) => {
      await page.getByLabel("Timeline").press("End");
      await page.getByLabel("Next agent").tap();
      await drawn(page);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, scenario);
      assert.doesNotMatch(await textOf(page, "#player"), /undefined|NaN/, scenario);
      const countColors = (canvas) =>
        new Set(new Int32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer))
          .size;
      const isEmpty = (await page.locator("#legend li").count()) === 0;
      assert.equal((await page.locator("#world").evaluate(countColors)) === 1, isEmpty, scenario);
    };
    await visit(`${scenario} --seed 1 --ticks 4`, check, phone);
  }
});
