import { execFileSync } from "node:child_process";
import { fill, newPlace } from "../support/place.ts";

const AREAS = ["src", "test", "docs", "packages/web app/src", "packages/服务端/lib"];
const ENDINGS = ["ts", "tsx", "py", "md", "json", "go", "css"];
const LINES = [
  'import { useEffect, useState } from "react";',
  "    return sum(order.total for order in orders if order.paid)",
  "// 订单在付款之后才计入总额",
  '\tif err != nil { return fmt.Errorf("open %q: %w", path, err) }',
  "",
];

/** A git repository unlike the race's: nested, with names and text in two scripts, and files of uneven size. */
export function newProject(files: number) {
  const place = newPlace();
  execFileSync("git", ["init", "--quiet", place.workspace]);
  fill(place.workspace, files, textOf, pathOf);
  return place;
}

export function pathOf(file: number) {
  const folder = `${AREAS[file % AREAS.length]}/feature-${Math.floor(file / 1000)}/part-${Math.floor(file / 100)}`;
  return `${folder}/Item${file}View.${ENDINGS[file % ENDINGS.length]}`;
}

/** It is in this file and in no other. */
export function markOf(file: number) {
  return `编号-${file}-end`;
}

/** Most files are short, and one in 97 is long. */
function textOf(file: number) {
  const length = file % 97 === 0 ? 800 : 5 + ((file * 31) % 60);
  const lines = Array.from({ length }, (_, line) => LINES[(file + line * line) % LINES.length]);
  return [markOf(file), ...lines].join(file % 11 === 0 ? "\r\n" : "\n");
}
