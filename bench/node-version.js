// Plain JavaScript, so that an older Node gets as far as this message.
if (Number.parseInt(process.versions.node, 10) < 24) {
  console.error(`The benchmarks need Node 24 or newer, as Pi does. This is Node ${process.versions.node}.`);
  process.exit(2);
}
