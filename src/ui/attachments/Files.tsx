import { FileText, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../kit/Button.tsx";
import { Path } from "../kit/Markdown.tsx";
import { text } from "./strings.ts";
import "./attachments.css";

export function Files({ paths, onRemove }: { paths: string[]; onRemove?(path: string): void }): ReactNode {
  if (paths.length === 0) return null;
  return (
    <ul className="attached-files" aria-label={text.files}>
      {[...new Set(paths)].map((path) => {
        const name = path.replace(/^.*[\\/]/, "");
        return (
          <li key={path} title={path}>
            <FileText aria-hidden />
            <span>
              <Path path={path}>{name}</Path>
            </span>
            {onRemove && <IconButton icon={X} label={text.removeFile(name)} onClick={() => onRemove(path)} />}
          </li>
        );
      })}
    </ul>
  );
}
