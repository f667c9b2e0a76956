// Makes the move that names the most cards. Try valuing the cards too.
// Each line of stdin is one JSON message; your kit's README, or docs/protocol.md, describes them.
// Print your own notes with console.error.
const worth = (move) => move.split(" ").length;

function choose(view) {
  return view.moves.reduce((best, move) => (worth(move) > worth(best) ? move : best));
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, view } = JSON.parse(line);
  if (type === "hello") console.log("ready");
  if (type === "move") console.log(`${id} ${choose(view)}`);
});
