// Advice that suits the command, and what stands for it here.

const REWORDED: [RegExp, string][] = [
  [/`grundy games`/, "“All games”"],
  [/ Type `moves` to see what they do allow\./, ""],
  [/ If games really are this long, raise the memory limit/, ""],
  [/`table` solves every vertex/, "name them after the file, as in `graph:edges.txt a b`"],
  [/; on the command line, `\+` also/, "; `+` also"],
  [/a depth of \d+ draws.*|even a depth of 1 is too large; /, ""],
  [
    /operation not supported on this platform/,
    "this page opens no file by name; paste it into “Your own graph…” or “Your own game”",
  ],
  // The page has no settings for a graph, so the text itself must show how it is to be read.
  [/say that the file has no header, or say that the file has a header/, "remove that number"],
  [/(looks like a title.*)say that the file has no header/, "$1move it to the end"],
  [/to insist on `n m`, say that the file has a header/, "if it is one, correct its numbers"],
  [/say that the file has a header/, "remove the column titles"],
  [/to ignore it, say that the format is edges/, "to ignore it, start with `from to weight`"],
  [/say that the (file has no header|format is edges)/, "add `from to` as a first line"],
  [/say that the format is adjacency/, "put a `:` after the vertex that starts each line"],
];

export function reworded(message: string): string {
  return REWORDED.reduce((text, [old, own]) => text.replace(old, own), message);
}
