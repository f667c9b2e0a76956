"use strict";
// Draws each `.viewer` from its data. Text is set only as text, since names are anybody's.
const MARKS = { blunder: "??", mistake: "?", inaccuracy: "?!" };
const PLACES = { 2: ["bottom", "top"], 4: ["bottom", "left", "top", "right"] };
const cardsIn = (text) => (text ? text.split(" ") : []);
const percent = (chance) => `${Math.floor(100 * chance + 1e-6)}%`;

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

// As `add`, with hearts and diamonds in red.
function addWords(parent, tag, className, text) {
  const element = add(parent, tag, className);
  text.split(/((?:10|[2-9AJQK])[♥♦])/).forEach((part, index) => {
    element.append(index % 2 ? add(element, "span", "red", part) : part);
  });
  return element;
}

function addShape(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

// A "?" among the cards is one that the player could not see.
function addCards(parent, cards, step) {
  const row = add(parent, "div", "cards");
  for (const card of cardsIn(cards)) {
    if (card === "?") {
      add(row, "div", "back");
      continue;
    }
    const face = add(row, "div", "card", `${card.slice(0, -1)}\n${card.slice(-1)}`);
    face.classList.toggle("red", /[♥♦]/.test(card));
    face.classList.toggle("played", cardsIn(step.played).includes(card));
    face.classList.toggle("advised", cardsIn(step.advice).includes(card));
  }
  return row;
}

// Every step's text lies unseen under the one that is shown, so the box never changes its height.
// Returns a function that shows the text of a step.
function addSteadyBox(parent, className, steps, write) {
  const box = add(parent, "div", `steady ${className}-box`);
  for (const step of steps) write(add(box, "div", "unseen"), step);
  const shown = add(box, "div", className);
  shown.ariaLive = "polite";
  return (step) => {
    shown.replaceChildren();
    write(shown, step);
  };
}

function writeHeading(parent, step) {
  addWords(parent, "b", "", step.heading);
  if (step.grade) parent.append(" ", add(parent, "span", `grade ${step.grade}`, step.grade));
}

function writeLesson(parent, step) {
  for (const line of step.lesson) addWords(parent, "p", "", line);
}

// The position is the one before the move, with the cards of the move marked.
function drawFelt(felt, game, step) {
  const seats = game.names.length;
  const hasTeams = game.teams.length > 0;
  felt.replaceChildren();
  game.names.forEach((name, seat) => {
    const place = PLACES[seats][(seat - game.seat + seats) % seats];
    const box = add(felt, "div", `seat ${place}`);
    box.classList.toggle("turn", seat === step.seat);
    add(box, "div", "who", name).title = name;
    if (!hasTeams) add(box, "div", "pile", step.piles[seat].replace(/(\d) /g, "$1\u00a0"));
    else add(box, "div", "role", { bottom: "", top: "partner" }[place] ?? "opponent");
    addCards(box, step.hands[seat], step);
  });
  const middle = add(felt, "div", "middle");
  if (step.played) {
    // The cards shrink as they grow in number, so that the table keeps its size.
    const count = cardsIn(step.table).length;
    const rows = Math.max(1, Math.ceil(Math.sqrt(count / 6)));
    addCards(middle, step.table, step).style = `--rows: ${rows}; --columns: ${Math.ceil(count / rows) || 1}`;
  } else {
    add(middle, "div", "score", step.lesson.at(-1));
  }
  const foot = add(felt, "div", "foot");
  game.teams.forEach((names, side) => {
    const team = add(foot, "div", "team");
    add(team, "span", "who", names).title = names;
    add(team, "span", "pile", step.piles[side]);
  });
  add(foot, "div", "stock", step.stock);
}

// The graph has the chance to win before and after each decision. Returns the cursor.
function addGraph(parent, game, go) {
  const { steps } = game;
  const last = steps.length - 1;
  const figure = add(parent, "figure");
  add(figure, "figcaption", "", "Chance to win, by move");
  const frame = add(figure, "div", "graph");
  const graph = addShape(frame, "svg", {
    viewBox: `0 0 ${last} 1`,
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": "The chance to win, by move",
  });
  const line = (kind, x1, y1, x2, y2) => addShape(graph, "line", { class: kind, x1, y1, x2, y2 });
  const points = steps.flatMap((step, x) => ("before" in step ? [[x, 1 - step.before], [x, 1 - step.after]] : []));
  points.unshift([0, points[0][1]]);
  addShape(graph, "polygon", { points: [[0, 1], ...points, [last, 1]].join(" ") });
  for (const chance of [0, 0.25, 0.5, 0.75, 1]) line("rule", 0, chance, last, chance);
  for (const chance of [0, 0.5, 1]) add(frame, "span", "chance", percent(chance)).style.top = percent(1 - chance);
  for (const move of [1, 10, 20, 30, 40, last]) add(frame, "span", "tick", move).style.left = `${(100 * (move - 1)) / last}%`;
  addShape(graph, "polyline", { points: points.join(" ") });
  const cursor = line("cursor", 0, 0, 0, 1);
  steps.forEach((step, x) => {
    if (!step.grade) return;
    line(`fall ${step.grade}`, x, 1 - step.before, x, 1 - step.after);
    line(`dot ${step.grade}`, x, 1 - step.after, x + 0.001, 1 - step.after);
  });
  frame.addEventListener("click", (event) => {
    const box = graph.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * last;
    // A finger is wider than a move, so a mistake draws it.
    const isNear = (place) => steps[place]?.grade && Math.abs(place - x) < 0.8;
    go([Math.round(x), Math.floor(x), Math.ceil(x)].find(isNear) ?? Math.round(x));
  });
  return cursor;
}

function addMistakes(parent, game, addLink) {
  const summary = add(parent, "p", "summary");
  summary.append(add(summary, "b", "", game.summary), " ", game.remark);
  const list = add(parent, "div", "mistakes");
  game.steps.forEach((step, place) => {
    if (!step.grade) return;
    const link = addLink(list, place);
    addWords(link, "span", "what", step.did);
    add(link, "span", `grade ${step.grade}`, step.grade);
  });
}

// The list has a column for each seat, in the order of play.
function addMoves(parent, game, addLink) {
  const list = add(parent, "div", "moves");
  list.style = `--seats: ${game.names.length}`;
  for (const name of game.names) add(list, "div", "who", name).title = name;
  game.steps.slice(0, -1).forEach((step, place) => {
    const link = addLink(list, place);
    const [card, ...taken] = cardsIn(step.played);
    const move = add(link, "span", "what");
    addWords(move, "b", "", card);
    if (step.grade) add(move, "b", step.grade, MARKS[step.grade]);
    if (taken.length) addWords(move, "span", "taken", ` ×\u00a0${taken.join(" ")}`);
    link.title = step.heading;
  });
}

// Paper cannot be stepped through, so it gets the position of every mistake, and the result.
function addPrintedForm(root, game) {
  const form = add(root, "div", "printed");
  for (const step of game.steps.filter((each) => each.grade || !each.played)) {
    const entry = add(form, "section");
    writeHeading(add(entry, "div"), step);
    if (step.grade) {
      const position = add(entry, "div", "position");
      addCards(add(position, "div", "", step.table ? "Table" : "Table: empty"), step.table, step);
      addCards(add(position, "div", "", "Hand"), step.hands[step.seat], step);
    }
    writeLesson(entry, step);
  }
}

// A link to a move is `#14` in a page's first viewer, and `#2-14` in its second.
function setUp(root, index) {
  const game = JSON.parse(root.dataset.game);
  const { steps } = game;
  const mistakes = [...steps.keys()].filter((place) => steps[place].grade);
  const address = (place) => (index ? `#${index + 1}-${place + 1}` : `#${place + 1}`);
  const links = steps.map(() => []);
  let now = 0;

  const board = add(root, "div", "board");
  const showHeading = addSteadyBox(board, "status", steps, writeHeading);
  const felt = add(board, "div", `felt seats-${game.names.length}`);
  const nav = add(board, "nav");
  const showLesson = addSteadyBox(board, "lesson", steps, writeLesson);
  const key = add(root, "p", "key");
  add(key, "span", "played", "played");
  add(key, "span", "advised", "better");
  add(key, "span", "keys", "Keys: ← and → for moves, p and n for mistakes");
  const side = add(root, "div", "side");
  const cursor = addGraph(side, game, go);
  addMistakes(side, game, addLink);
  addMoves(side, game, addLink);
  addPrintedForm(root, game);

  // Each control has a key, a face, a name, and a function that gives the place where it leads.
  const controls = [
    [null, "|‹", "First move", () => 0],
    ["p", "‹ ??", "Previous mistake", () => mistakes.findLast((place) => place < now) ?? now],
    ["ArrowLeft", "‹", "Previous move", () => Math.max(now - 1, 0)],
    ["ArrowRight", "›", "Next move", () => Math.min(now + 1, steps.length - 1)],
    ["n", "?? ›", "Next mistake", () => mistakes.find((place) => place > now) ?? now],
    [null, "›|", "Result", () => steps.length - 1],
  ].map(([key, face, name, target]) => {
    const button = Object.assign(add(nav, "button", "", face), { title: name, ariaLabel: name });
    button.addEventListener("click", () => go(target()));
    return { key, button, target };
  });

  function addLink(parent, place) {
    const link = Object.assign(add(parent, "a"), { href: address(place) });
    add(link, "span", "number", place + 1);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      open(place);
    });
    links[place].push(link);
    return link;
  }

  function show(place) {
    for (const link of links[now]) link.ariaCurrent = null;
    now = Math.max(0, Math.min(place, steps.length - 1));
    showHeading(steps[now]);
    showLesson(steps[now]);
    drawFelt(felt, game, steps[now]);
    cursor.setAttribute("transform", `translate(${now})`);
    for (const { button, target } of controls) button.classList.toggle("idle", target() === now);
    for (const link of links[now]) {
      link.ariaCurrent = "step";
      keepInItsList(link);
    }
  }

  function go(place) {
    show(place);
    history.replaceState(null, "", address(now));
  }

  // On a phone the lists are far below the table, so a link also brings the table into sight.
  function open(place) {
    if (shareInSight(felt) < 0.99) board.scrollIntoView();
    go(place);
  }

  show(game.start);
  return { root, felt, controls, open };
}

// This scrolls only the list, where `scrollIntoView` would move the page too.
function keepInItsList(link) {
  const list = link.parentElement;
  const room = link.offsetHeight + 4; // The names lie over the first row.
  const highest = link.offsetTop - room;
  const lowest = link.offsetTop + room - list.clientHeight;
  list.scrollTop = Math.min(Math.max(list.scrollTop, lowest), highest);
}

function shareInSight(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0)) / height;
}

const viewers = [...document.querySelectorAll(".viewer")].map(setUp);
let lastUsed = viewers[0];
for (const viewer of viewers) {
  for (const event of ["click", "focusin"]) viewer.root.addEventListener(event, () => (lastUsed = viewer));
}

// The keys go to the viewer whose table is most in sight. Among equals, it is the one last used.
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const inSight = [lastUsed, ...viewers].filter((viewer) => shareInSight(viewer.root) > 0);
  inSight.sort((one, other) => shareInSight(other.felt) - shareInSight(one.felt));
  const control = inSight[0]?.controls.find(({ key }) => key === event.key);
  if (!control) return;
  event.preventDefault();
  control.button.click();
});

function followAddress() {
  const [, number = 1, move] = location.hash.match(/^#(?:(\d+)-)?(\d+)$/) ?? [];
  if (!move || !viewers[number - 1]) return;
  lastUsed = viewers[number - 1];
  lastUsed.open(move - 1);
}
addEventListener("hashchange", followAddress);
followAddress();
