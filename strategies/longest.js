// Koltsina from JavaScript: make the move that names the most cards.
// In a match file: {name: Nodey, command: node longest.js}
const lines = require("node:readline").createInterface({ input: process.stdin });

const size = (move) => move.split(" ").length;

lines.on("line", (line) => {
  const message = JSON.parse(line);
  if (message.type === "hello") {
    console.log("ready");
  } else if (message.type === "move") {
    const best = message.view.moves.reduce((a, b) => (size(b) > size(a) ? b : a));
    console.log(`${message.id} ${best}`);
  }
});
