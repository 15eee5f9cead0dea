import { CURSOR_MARKER, isKeyRelease, ProcessTerminal, visibleWidth, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { createLiveArea, type Frame } from "../live-area.ts";

export type Screen = {
  terminal: ProcessTerminal;
  /** Adds to the terminal's own scrollback. */
  print(...texts: string[]): void;
  /** Prints after an empty line, and breaks lines between words. */
  say(text: string): void;
  requestRender(): void;
  start(): void;
  close(): Promise<void>;
  /** Gives the terminal back as it was found, while `work` lasts. */
  lend(work: () => Promise<unknown>): Promise<void>;
};

type Owner = { render(width: number, height: number): string[]; onKey(key: string): void };

const FRAME_MS = 33;
const DRAIN_MS = { most: 300, quiet: 30 };
/** The editor's marks for a drawn cursor. The terminal's own is used instead, since input methods follow it. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are escape sequences
const MARKERS = /\x1b_[^\x07]*\x07/g;

export function createScreen({ render, onKey }: Owner): Screen {
  const terminal = new ProcessTerminal();
  const area = createLiveArea(process.stdout);
  const printed: string[] = [];
  let isOn = false;
  let isClosed = false;
  let nextFrame: NodeJS.Timeout | undefined;
  let echo: NodeJS.Immediate | undefined;

  function draw(): void {
    clearTimeout(nextFrame);
    nextFrame = echo = undefined;
    if (!isOn) return;
    const frame = frameOf(render(terminal.columns, terminal.rows - 1));
    area.draw(frame, printed.splice(0));
  }

  function requestRender(): void {
    nextFrame ??= setTimeout(draw, FRAME_MS);
  }

  /** A key does not wait for the next frame, and the keys that came together are drawn once. */
  function onInput(key: string): void {
    if (!isKeyRelease(key)) onKey(key);
    echo ??= setImmediate(draw);
  }

  function start(): void {
    isOn = true;
    terminal.start(onInput, draw);
    draw();
  }

  function restore(): void {
    if (!isOn) return;
    isOn = false;
    area.clear(printed.splice(0));
    terminal.stop();
  }

  /** Keys and the terminal's own replies that are on their way would otherwise reach the next program. */
  async function stop(): Promise<void> {
    if (isOn) await terminal.drainInput(DRAIN_MS.most, DRAIN_MS.quiet);
    restore();
  }

  process.on("exit", restore);
  return {
    terminal,
    requestRender,
    start,
    close() {
      isClosed = true;
      return stop();
    },
    say(text) {
      printed.push("", ...wrapTextWithAnsi(text, terminal.columns));
      requestRender();
    },
    print(...texts) {
      for (const text of texts) printed.push(text);
      requestRender();
    },
    async lend(work) {
      await stop();
      await work().finally(() => isClosed || start());
    },
  };
}

function frameOf(marked: string[]): Frame {
  const row = marked.findIndex((line) => line.includes(CURSOR_MARKER));
  const lines = marked.map((line) => line.replaceAll(MARKERS, "").trimEnd());
  const [before] = marked[row]?.split(CURSOR_MARKER) ?? [];
  return before === undefined ? { lines } : { lines, cursor: { row, column: visibleWidth(before) } };
}
