import { useQuery } from "@tanstack/react-query";
import { type MouseEvent, type ReactNode, useMemo } from "react";
import { showFile } from "../app/navigation.ts";
import { type FileLinkProps, FileLinks } from "../kit/file-links.ts";
import { queryClient, queryFor } from "../query/cache.ts";

/** A line after a path: `:12`, `:12:5`, `:12-20` or `#L12`. Any other fragment is dropped. */
const PLACE = /(?::|#L)(\d+)[-:L\d]*$|#[^/]*$/;

/** Links paths to the Files pane. */
export function LinkFiles({ session, children }: { session: string; children: ReactNode }): ReactNode {
  const links = useMemo(
    () => ({ Link: (props: FileLinkProps) => <FileLink session={session} {...props} /> }),
    [session],
  );
  return <FileLinks value={links}>{children}</FileLinks>;
}

/** A link to the Files pane once the file is known to be there, and until then the `fallback`. */
export function FileLink(props: FileLinkProps & { session: string; label?: string; className?: string }): ReactNode {
  const { session, path, label, className, children, fallback = children } = props;
  const query = queryFor("files/info", { session, path: path.replace(PLACE, "") });
  const { data: file, isError } = useQuery({ ...query, gcTime: 60_000 }, queryClient);
  if (!file || isError) return fallback;

  function show(event: MouseEvent): void {
    event.preventDefault();
    if (file) showFile({ path: file.path, line: Number(PLACE.exec(path)?.[1]) || undefined });
  }

  return (
    <a href={`#${file.path}`} title={label ?? file.path} aria-label={label} className={className} onClick={show}>
      {children}
    </a>
  );
}
