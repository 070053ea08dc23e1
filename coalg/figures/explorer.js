"use strict";
// Python computed the skewer at each level. This script only draws it and follows the reader.
const byId = (id) => document.getElementById(id);
const { discrete, caveat, palette, span, reach, levels, opening, rows, sizes, tables } =
  JSON.parse(byId("data").textContent);
const [slider, play, chart, scene, bar, tip] = ["level", "play", "chart", "scene", "bar", "tip"].map(byId);
const last = levels.length - 1;
const sum = (values) => values.reduce((total, size) => total + size, 0);
const longest = Math.max(...sizes.map(sum)) || 1;

// All that the page shows follows from these, by draw().
let row = opening;
let kept = null; // the table that was clicked, tapped or stepped to
let mouse = null; // the mouse's last event over the bar or the picture
let timer = null;

// Words

const number = (x, digits = 4) => x.toLocaleString("en", { maximumSignificantDigits: digits });
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const amount = (size) => (discrete ? counted(size, "customer") : `mass ${number(size)}`);

function describe(table) {
  if (table === null) return "Drag in the picture to move the level. Pick a spindle or a block to see its table.";
  const place = rows[row].indexOf(table);
  const [birth, death] = [number(tables.birth[table]), number(tables.death[table])];
  const life = `from level ${birth} to ${tables.cut[table] ? "beyond " : ""}${death}`;
  if (place < 0) return `This table is not open now. It is open ${life}.`;
  return `Table ${number(place + 1, 9)} from the left: ${amount(sizes[row][place])}. Open ${life}.`;
}

// Places, in pixels from the top left corner of the picture or the bar

const clamp = (x, low, high) => Math.max(low, Math.min(high, x));
const colour = (table) => palette[tables.colour[table]];
const sizeAt = (table, at) => sizes[at][rows[at].indexOf(table)] ?? 0;
const lifetime = (table) => tables.death[table] - tables.birth[table];
let width = 1;
let height = 1;
const across = (time) => (width * (time - span[0])) / (span[1] - span[0]);
const down = (at) => height * (1 - at / last);
const halfWidth = (size) => (width * reach * size) / (span[1] - span[0]);

function blockEdges() {
  const edges = [0];
  for (const size of sizes[row]) edges.push(edges.at(-1) + (width * size) / longest);
  return edges;
}

function rowAt(event) {
  return clamp(Math.round(last * (1 - (event.clientY - scene.getBoundingClientRect().top) / height)), 0, last);
}

// The table under a pointer, or failing that the nearest within a finger's or a mouse's reach.
function tableAt(event) {
  const x = event.clientX - scene.getBoundingClientRect().left;
  const onBar = event.target === bar;
  const at = onBar ? row : rowAt(event);
  const edges = blockEdges();
  const distance = (table, i) =>
    onBar
      ? Math.max(edges[i] - x, x - edges[i + 1], 0)
      : Math.max(Math.abs(x - across(tables.time[table])) - halfWidth(sizes[at][i]), 0);
  const near = rows[at]
    .map((table, i) => [distance(table, i), table])
    .filter(([gap]) => gap <= (event.pointerType === "mouse" ? 4 : 16));
  // Shorter spindles are drawn over longer ones, so the shortest under the pointer is the one in sight.
  return near.sort((a, b) => a[0] - b[0] || lifetime(a[1]) - lifetime(b[1]))[0]?.[1] ?? null;
}

// Drawing

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const shape = (tag, attributes) => set(document.createElementNS(byId("skewer").namespaceURI, tag), attributes);

function ticks(low, high, most, whole = false) {
  const least = Math.max((high - low) / clamp(most, 2.5, 14), whole ? 1 : 0);
  const step = [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(least))).find((k) => k >= least);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step + 0);
}

function tickText(x) {
  const extreme = Math.abs(x) >= 1e7 || (x !== 0 && Math.abs(x) < 1e-4);
  return extreme ? Number(x.toPrecision(6)).toExponential() : number(x, 6);
}

function drawAxis(id, values, side, place) {
  const axis = byId(id);
  const name = axis.querySelector(".name");
  axis.replaceChildren(name);
  for (const value of values) {
    const tick = axis.appendChild(set(document.createElement("span"), { class: "tick" }));
    tick.textContent = tickText(value);
    tick.style[side] = `${place(value)}px`;
    if (side === "left" && place(value) + tick.offsetWidth / 2 + 6 > name.offsetLeft) tick.remove();
  }
}

function layOut() {
  const [low, high] = [levels[0], levels[last]];
  const marks = ticks(low, high, scene.clientHeight / 36);
  const letters = Math.max(3, ...marks.map((mark) => tickText(mark).length));
  chart.style.setProperty("--gutter", `calc(${0.87 * letters}ch + 2em)`);
  ({ width, height } = scene.getBoundingClientRect());
  drawAxis("level-axis", marks, "top", (level) => (height * (high - level)) / (high - low));
  drawAxis("time-axis", ticks(...span, width / 60), "left", across);
  drawAxis("size-axis", ticks(0, longest, width / 60, discrete), "left", (size) => (width * size) / longest);
  draw();
}

function draw() {
  const y = down(row);
  const edges = blockEdges();
  const [blocks, rims, cuts] = [0, 0, 0].map(() => document.createDocumentFragment());
  const thinnest = Math.min(1.5, width / rows[row].length / 6);
  rows[row].forEach((table, i) => {
    const wide = edges[i + 1] - edges[i];
    const gap = { stroke: "white", "stroke-width": Math.min(1, wide / 5) };
    blocks.append(shape("rect", { x: edges[i], width: wide, height: "100%", fill: colour(table), ...gap }));
    const [x, half] = [across(tables.time[table]), Math.max(thinnest, halfWidth(sizes[row][i]))];
    const cut = { x1: x - half, x2: x + half, y1: y, y2: y };
    rims.append(shape("line", { ...cut, class: "rim" }));
    cuts.append(shape("line", { ...cut, stroke: colour(table) }));
  });
  byId("blocks").replaceChildren(blocks);
  byId("cuts").replaceChildren(rims, cuts);
  set(byId("line"), { x1: 0, x2: width, y1: y, y2: y });
  set(slider, { "aria-valuetext": number(levels[row]) }).value = row;
  byId("caption").textContent =
    `Level ${number(levels[row])}: ${amount(sum(sizes[row]))} at ${counted(rows[row].length, "table")}${caveat}`;
  drawPicked();
}

function drawPicked() {
  const table = (mouse && tableAt(mouse)) ?? kept;
  const place = rows[row].indexOf(table);
  chart.classList.toggle("picking", table !== null);
  chart.classList.toggle("open", place >= 0);
  tip.classList.toggle("hint", table === null);
  if (tip.textContent !== describe(table)) tip.textContent = describe(table);
  if (table === null) return;
  const x = across(tables.time[table]);
  const life = [...levels.keys()].filter((at) => levels[at] >= tables.birth[table] && levels[at] <= tables.death[table]);
  const side = (sign) => life.map((at) => [x + sign * Math.max(2, halfWidth(sizeAt(table, at))), down(at)]);
  set(byId("outline"), { points: [...side(1), ...side(-1).reverse()].join(" "), fill: colour(table) });
  // However small the table, its ring and its block are large enough to find.
  const at = place >= 0 ? row : life[life.length >> 1];
  const half = Math.max(12, halfWidth(sizeAt(table, at)) + 8);
  set(byId("ring"), { x: x - half, y: down(at) - 12, width: 2 * half, height: 24 });
  if (place < 0) return;
  const [left, right] = blockEdges().slice(place);
  const wide = Math.max(10, right - left);
  set(byId("marker"), { x: (left + right - wide) / 2, width: wide, height: "100%", fill: colour(table) });
}

// The reader's actions

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
  tip.setAttribute("aria-live", "polite");
}

function moveTo(at) {
  pause();
  row = clamp(at, 0, last);
  draw();
}

function rise() {
  row = (row + 1) % (last + 1);
  if (!rows[row].includes(kept)) kept = null;
  draw();
}

function keep(table) {
  [kept, mouse] = [table, null];
  drawPicked();
}

function stepTable(step) {
  pause();
  const place = rows[row].indexOf(kept);
  keep(rows[row].at(place < 0 ? Math.min(step, 0) : (place + step) % rows[row].length) ?? null);
}

play.addEventListener("click", () => {
  if (timer !== null) return pause();
  timer = setInterval(rise, 40);
  play.textContent = "Pause";
  tip.setAttribute("aria-live", "off");
});
slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
byId("previous").addEventListener("click", () => stepTable(-1));
byId("next").addEventListener("click", () => stepTable(1));

let pressed = null; // the event that began a tap or a click, until it turns into a drag
for (const area of [scene, bar]) {
  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    [pressed, mouse] = [event, null];
    area.setPointerCapture(event.pointerId);
    moveTo(area === scene ? rowAt(event) : row);
  });
  area.addEventListener("pointermove", (event) => {
    if (!area.hasPointerCapture(event.pointerId)) {
      mouse = event.pointerType === "mouse" ? event : null;
      return drawPicked();
    }
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 6) pressed = null;
    if (!pressed && area === scene) moveTo(rowAt(event));
  });
  area.addEventListener("pointerup", () => {
    if (pressed) keep(tableAt(pressed));
    pressed = null;
  });
  area.addEventListener("pointerleave", () => {
    pressed = null;
    keep(kept);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape") return keep(null);
  const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const step = sideways ?? { ArrowDown: -1, ArrowUp: 1 }[event.key];
  // Until the reader has turned to the picture or its controls, up and down scroll the page.
  if (!step || (!sideways && !event.target.closest("#controls, #chart"))) return;
  event.preventDefault();
  if (sideways && event.target === bar) stepTable(step);
  else moveTo(row + step);
});

// The level is kept in the browser's history, so that Back and Reload return to it.
function remember() {
  try {
    if (history.state?.row !== row) history.replaceState({ row }, "");
  } catch {
    // A browser may refuse, as in a sandboxed frame. Back then returns to the opening level.
  }
}
for (const type of ["change", "click", "keyup", "pointerup"]) document.addEventListener(type, remember);
addEventListener("pagehide", pause);
addEventListener("pageshow", () => {
  mouse = null;
  draw();
});

// A small window has no room for both the explanation and the picture.
const roomy = matchMedia("(min-width: 701px) and (min-height: 560px), (min-height: 800px)");
const fold = () => (byId("about").open = roomy.matches);
roomy.addEventListener("change", fold);
fold();

slider.max = last;
row = clamp(history.state?.row ?? opening, 0, last);
layOut();
new ResizeObserver(() => {
  const box = scene.getBoundingClientRect();
  if (box.width !== width || box.height !== height) requestAnimationFrame(layOut);
}).observe(scene);
