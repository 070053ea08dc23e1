"use strict";
// Python computed the skewer at each level. This script only draws it and follows the pointer.
const byId = (id) => document.getElementById(id);
const { discrete, palette, frame, reach, levels, rows, sizes, tables } = JSON.parse(byId("data").textContent);
const [slider, play, scene, skewer, tip] = ["level", "play", "scene", "skewer", "tip"].map(byId);
const last = levels.length - 1;
const sum = (row) => row.reduce((total, size) => total + size, 0);
const longest = Math.max(...sizes.map(sum)) || 1;
const number = (x) => x.toLocaleString("en", { maximumSignificantDigits: 4 });
const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const amount = (size) => (discrete ? counted(size, "customer") : `mass ${number(size)}`);
const height = (row) => frame.bottom + ((frame.top - frame.bottom) * row) / last;
const colour = (table) => palette[tables.colour[table]];
const sizeAt = (table, row) => sizes[row][rows[row].indexOf(table)] ?? 0;
let picked = null;
let timer = null;

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

const shape = (tag, attributes) => set(document.createElementNS(skewer.namespaceURI, tag), attributes);

function draw() {
  const row = slider.valueAsNumber;
  const y = height(row);
  const [blocks, rims, cuts] = [0, 0, 0].map(() => document.createDocumentFragment());
  const unit = (frame.right - frame.left) / longest;
  let x = frame.left;
  rows[row].forEach((table, i) => {
    const size = sizes[row][i];
    blocks.append(shape("rect", { x, width: unit * size, height: 1, fill: colour(table), "data-table": table }));
    x += unit * size;
    const cut = { x1: tables.x[table] - reach * size, x2: tables.x[table] + reach * size, y1: y, y2: y };
    rims.append(shape("line", { ...cut, class: "rim" }));
    cuts.append(shape("line", { ...cut, stroke: colour(table) }));
  });
  skewer.replaceChildren(blocks);
  byId("cuts").replaceChildren(rims, cuts);
  set(byId("line"), { x1: frame.left, x2: frame.right, y1: y, y2: y });
  set(slider, { "aria-valuetext": number(levels[row]) });
  byId("caption").textContent =
    `Level ${number(levels[row])}: ${amount(sum(sizes[row]))} at ${counted(rows[row].length, "table")}`;
  highlight();
}

function highlight() {
  skewer.classList.toggle("picking", picked !== null);
  for (const block of skewer.children) block.classList.toggle("picked", Number(block.dataset.table) === picked);
  tip.hidden = picked === null;
  if (picked === null) return void set(byId("outline"), { points: "" });
  const life = [...levels.keys()].filter((row) => rows[row].includes(picked));
  const side = (sign) => life.map((row) => [tables.x[picked] + sign * reach * sizeAt(picked, row), height(row)]);
  set(byId("outline"), { points: [...side(1), ...side(-1).reverse()].join(" "), fill: colour(picked) });
  const row = slider.valueAsNumber;
  const end = tables.cut[picked] ? "still open at" : "closes at";
  const now = rows[row].includes(picked) ? amount(sizeAt(picked, row)) : "not open";
  tip.textContent =
    `Table ${tables.name[picked]}\nopens at ${number(tables.birth[picked])}, ${end} ${number(tables.death[picked])}\n` +
    `${now} at level ${number(levels[row])}`;
}

function pick(table, event) {
  picked = table;
  highlight();
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

// Shorter spindles are drawn over longer ones, so the shortest under the pointer is the one in sight.
function spindleAt(x, row, slack) {
  const life = (table) => tables.death[table] - tables.birth[table];
  const within = (margin) =>
    (rows[row] ?? []).filter((table, i) => Math.abs(x - tables.x[table]) <= reach * sizes[row][i] + margin);
  const under = within(0).length ? within(0) : within(slack);
  return under.sort((a, b) => life(a) - life(b))[0] ?? null;
}

function point(event) {
  const box = scene.getBoundingClientRect();
  const y = (event.clientY - box.top) / box.height;
  const row = Math.round((last * (y - frame.bottom)) / (frame.top - frame.bottom));
  if (scene.hasPointerCapture(event.pointerId)) {
    slider.value = row;
    draw();
  }
  pick(spindleAt((event.clientX - box.left) / box.width, row, 3 / box.width), event);
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function rise() {
  slider.value = (slider.valueAsNumber + 1) % (last + 1);
  draw();
}

play.addEventListener("click", () => {
  if (timer !== null) return pause();
  timer = setInterval(rise, 40);
  play.textContent = "Pause";
});
slider.addEventListener("input", () => {
  pause();
  draw();
});
scene.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  pause();
  scene.setPointerCapture(event.pointerId);
  point(event);
});
scene.addEventListener("pointermove", point);
skewer.addEventListener("pointermove", (event) => {
  const table = event.target.dataset.table;
  pick(table === undefined ? null : Number(table), event);
});
for (const area of [scene, skewer]) area.addEventListener("pointerleave", (event) => pick(null, event));

slider.max = last;
slider.value = last / 2;
draw();
