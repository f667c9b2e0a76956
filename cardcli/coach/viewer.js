"use strict";
// Draws each `.viewer` from its data. Text is set only as text, since names are anybody's.
const SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const cardsIn = (text) => (text ? text.split(" ") : []);
const percent = (chance) => `${Math.floor(100 * chance + 1e-6)}%`;
const withSigns = (text) =>
  text.replace(/\b(10|[2-9AJQK])([SHDC])\b/g, (_, rank, suit) => rank + SIGNS[suit]);

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function draw(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

// The chance to win before and after each of the player's decisions. Returns the cursor.
function drawGraph(root, steps, onPick) {
  const last = steps.length - 1;
  const graph = draw(root, "svg", {
    viewBox: `-0.5 -0.04 ${last + 1} 1.08`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The chance to win, move by move",
  });
  const line = (kind, x1, y1, x2, y2) => draw(graph, "line", { class: kind, x1, y1, x2, y2 });
  line("half", -0.5, 0.5, last + 0.5, 0.5);
  const cursor = line("now", 0, -1, 0, 2);
  const points = steps.flatMap((step, x) => ("before" in step ? [x, 1 - step.before, x, 1 - step.after] : []));
  draw(graph, "polyline", { points: points.join(" ") });
  steps.forEach((step, x) => step.grade && line(step.grade, x, 1 - step.before, x, 1 - step.after));
  graph.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * (last + 1) - 0.5;
    // A finger is wider than a move, so a mistake draws it.
    const near = steps.findIndex((step, place) => step.grade && Math.abs(place - x) < 1);
    onPick(near < 0 ? Math.round(x) : near);
  });
  add(root, "p", "caption", "The chance to win, from 0 to 100%. Red, orange and yellow mark what a move lost.");
  return cursor;
}

function drawTable(felt, names, step) {
  felt.replaceChildren();
  for (const [title, cards] of [["Table", step.table], ["Your hand", step.hand]]) {
    add(felt, "div", "", title);
    const row = add(felt, "div", "cards");
    for (const card of cardsIn(cards)) {
      const suit = card.slice(-1);
      const shown = add(row, "div", "card", `${card.slice(0, -1)}\n${SIGNS[suit]}`);
      shown.classList.toggle("red", "HD".includes(suit));
      shown.classList.toggle("played", cardsIn(step.played).includes(card));
      shown.classList.toggle("advised", cardsIn(step.advice).includes(card));
    }
  }
  names.forEach((name, seat) => add(felt, "div", "piles", `${name}: ${withSigns(step.piles[seat])}`));
}

function status(names, step, place) {
  if (!step.played) return "The game is over.";
  const [card, ...take] = cardsIn(withSigns(step.played));
  const did = take.length ? `took ${take.join(" ")} with ${card}` : `dropped ${card}`;
  const chance = "after" in step ? ` Chance to win: ${percent(step.after)}.` : "";
  return `Move ${place + 1}: ${names[step.seat]} ${did}.${chance}`;
}

// Returns what each key does.
function setUp(root) {
  const { names, steps } = JSON.parse(root.dataset.game);
  const mistakes = [...steps.keys()].filter((place) => steps[place].grade);
  let now = 0;
  const cursor = drawGraph(root, steps, go);
  const buttons = add(root, "nav");
  const heading = add(root, "p", "status");
  const felt = add(root, "div", "felt");
  const lesson = add(root, "div", "lesson");
  heading.ariaLive = "polite";

  function go(place = now) {
    now = Math.max(0, Math.min(place, steps.length - 1));
    const step = steps[now];
    cursor.setAttribute("transform", `translate(${now})`);
    heading.textContent = status(names, step, now);
    drawTable(felt, names, step);
    lesson.replaceChildren();
    for (const line of step.lesson ?? []) add(lesson, "p", "", withSigns(line));
    if (step.grade) add(lesson, "p", "caption", "The played cards are yellow; the better move has a blue edge.");
  }

  const keys = {
    ArrowLeft: () => go(now - 1),
    ArrowRight: () => go(now + 1),
    p: () => go(mistakes.filter((place) => place < now).pop()),
    n: () => go(mistakes.find((place) => place > now)),
  };
  const labels = { ArrowLeft: "← Back", ArrowRight: "On →", p: "Previous mistake (p)", n: "Next mistake (n)" };
  for (const key in keys) add(buttons, "button", "", labels[key]).addEventListener("click", keys[key]);
  const loss = (place) => steps[place].before - steps[place].after;
  go([...mistakes].sort((a, b) => loss(b) - loss(a))[0]);
  return keys;
}

// The keys go to the viewer that was clicked last.
let active;
for (const root of document.querySelectorAll(".viewer")) {
  const keys = setUp(root);
  active ??= keys;
  for (const event of ["click", "focusin"]) root.addEventListener(event, () => (active = keys));
}
document.addEventListener("keydown", (event) => {
  if (!event.altKey && !event.ctrlKey && !event.metaKey) active?.[event.key]?.();
});
