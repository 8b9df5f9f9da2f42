// Starts the studio's server, and works the page as a person does: by its labels, the mouse and the keys.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before } from "node:test";
import { unzipSync } from "fflate";
import { parse } from "smol-toml";
import { levelToOBJ } from "wayfolk";
import { launchChromium } from "../support/browser.js";
import { ROOT, scratchFolder, wayfolk, yard } from "../support/levels.js";

export const PROGRAM = join(ROOT, "js/dist/bin.js");

export async function startServer(words = [], program = PROGRAM) {
  const server = spawn(program, ["studio", "--port", "0", ...words], { stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(server, "exit").then(([status]) => [`it ended with status ${status}`]);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  const [url] = /http:\S+/.exec(line) ?? assert.fail(line);
  return { url, stop: () => (server.kill(), ended), kill: () => (server.kill("SIGKILL"), ended) };
}

export const YARD = { "yard.obj": levelToOBJ(yard()) };

/** A new folder with these files, and a server on it that ends with the test. */
export async function serveFolder(context, files) {
  const folder = scratchFolder();
  for (const [name, contents] of Object.entries(files)) writeFileSync(join(folder, name), contents);
  const server = await startServer([folder]);
  context.after(server.stop);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  return { ...server, folder, read, write: (name, contents) => writeFileSync(join(folder, name), contents) };
}

/** Gives a file of tests a server and a browser. `asUser(act, url)` makes a visit with storage of its own. */
export function useStudio() {
  let server, browser;
  before(async () => ([server, browser] = await Promise.all([startServer(), launchChromium()])));
  after(() => Promise.all([server.stop(), browser.close()]));
  return async (act, url = server.url) => {
    const user = await visit(browser, url);
    try {
      await act(user);
    } finally {
      await user.page.context().close();
    }
    assert.deepEqual(user.errors, []);
  };
}

export async function visit(browser, url) {
  return openTab(await browser.newContext({ viewport: { width: 1280, height: 720 } }), url, []);
}

async function openTab(context, url, errors) {
  const page = await context.newPage();
  const user = new User(page, errors);
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => user.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && user.errors.push(message.text()));
  await page.goto(url);
  await user.settled();
  return user;
}

class User {
  constructor(page, errors) {
    this.page = page;
    this.errors = errors;
  }

  /** On the same project, with the same storage. */
  secondTab() {
    return openTab(this.page.context(), this.page.url(), this.errors);
  }

  button = (name) =>
    this.page.getByRole("button", { name, exact: typeof name === "string" }).and(this.page.locator(":not(.marker)"));
  field = (name) =>
    this.page.getByLabel(name, { exact: true }).and(this.page.locator("input, select, textarea, [contenteditable]"));
  part = (name) => this.page.getByLabel(name, { exact: true }).and(this.page.locator(":not(input, select, button)"));

  /** Until no bake is under way, the work is stored and the picture is drawn. */
  async settled() {
    await this.page.getByText("Saved", { exact: true }).waitFor();
    await this.page.getByRole("progressbar").waitFor({ state: "detached" });
    await this.page.getByText("Saved", { exact: true }).waitFor();
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
  }

  async set(name, value) {
    await this.field(name).fill(String(value));
    await this.field(name).blur();
  }

  choose(name, label) {
    return this.field(name).selectOption({ label });
  }

  /** Waits for an element, or the one of this label, to say something, and gives the match. */
  async reads(name, pattern) {
    const part = typeof name === "string" ? this.part(name) : name;
    for (const deadline = Date.now() + 30_000; ; await this.page.waitForTimeout(30)) {
      const text = (await part.allInnerTexts()).join("\n");
      if (pattern.test(text)) return pattern.exec(text);
      assert(
        Date.now() < deadline,
        `${name} does not match ${pattern}:\n${text}\n${await this.page.locator(".messages").innerText()}`,
      );
    }
  }

  alerted(pattern) {
    return this.reads(this.page.getByRole("alert"), pattern);
  }

  /** Drops files on the page, each as its name and its contents. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, contents]) => [name, Buffer.from(contents).toString("base64")]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files)
        transfer.items.add(new File([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))], name));
      return transfer;
    }, encoded);
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  async open(files) {
    await this.drop(files);
    await this.shows(Object.keys(files)[0]);
  }

  /** Until the project of this name is open. */
  async shows(name) {
    await this.page.waitForFunction(
      (name) => document.querySelector(".file").selectedOptions[0]?.text.startsWith(name),
      name,
    );
    await this.settled();
  }

  /** The files of the exported project. */
  async files() {
    const files = Object.entries(unzipSync(await this.export("Scenario")));
    return Object.fromEntries(files.map(([name, bytes]) => [name, Buffer.from(bytes)]));
  }

  async scenario() {
    return parse(String((await this.files())["scenario.toml"]));
  }

  /** Drags a handle of the selected thing to a point of the map, and acts before it lets go. */
  async dragHandle(title, to, meanwhile = () => {}) {
    const end = await this.pixelOf(to);
    await this.page.locator(`.handle[title="${title}"]`).hover();
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 4 });
    await meanwhile();
    await this.page.mouse.up();
  }

  /** Where a point of the map is on the screen, by the crosshair of the cursor. */
  async pixelOf(point) {
    await this.field("Cursor").fill(point.join(" "));
    await this.page.evaluate(() => new Promise((done) => requestAnimationFrame(done)));
    const { x, y, width, height } = await this.page.locator(".crosshair").boundingBox();
    return [x + width / 2, y + height / 2];
  }

  /** With the mouse, so to within a pixel. */
  async click(...points) {
    for (const point of points) await this.page.mouse.click(...(await this.pixelOf(point)));
  }

  async drag(from, to) {
    const [start, end] = [await this.pixelOf(from), await this.pixelOf(to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end, { steps: 6 });
    await this.page.mouse.up();
  }

  /** With the keyboard, so exactly. */
  async enter(...points) {
    for (const point of points) {
      await this.field("Cursor").fill(point.join(" "));
      await this.field("Cursor").press("Enter");
    }
  }

  async seek(seconds) {
    await this.field("Time").fill(String(seconds * 30));
    await this.reads(this.page.getByRole("timer"), new RegExp(`^${seconds.toFixed(2)} s`));
  }

  /** That of the selected agent. */
  async position() {
    return (await this.reads("Status", /At\s+(\S+), (\S+), (\S+)/)).slice(1).map(Number);
  }

  /** The colour that the picture has at a point of the map, as red, green and blue. */
  async colorAt(point) {
    const [x, y] = await this.pixelOf(point);
    const picture = await this.page.screenshot({ clip: { x, y, width: 1, height: 1 } });
    return this.page.evaluate(
      async (bytes) => {
        const context = new OffscreenCanvas(1, 1).getContext("2d");
        context.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
        return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
      },
      [...picture],
    );
  }

  async download(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path());
  }

  async export(format) {
    await this.press("Export");
    return this.download(`Export ${format}`);
  }

  /** Exports a scenario, and gives the report of the command line's run of it. */
  async runScenario(seconds) {
    const folder = scratchFolder();
    await this.press("Export");
    await this.set("Seconds to run", seconds);
    const files = Object.entries(await this.files());
    for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
    return JSON.parse(wayfolk(folder, "run", files.find(([name]) => name.endsWith(".toml"))[0], "--json"));
  }

  async pathLength() {
    return Number((await this.reads("Path", /Complete: (\S+) units/))[1]);
  }

  async reload() {
    await this.settled();
    await this.page.reload();
    await this.settled();
  }
}
