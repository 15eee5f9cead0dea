import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button.tsx";
import { text } from "./strings.ts";

export function CopyButton({ value }: { value: string }): ReactNode {
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(value);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }

  return <IconButton icon={copied ? Check : Copy} label={copied ? text.copied : text.copy} onClick={copy} />;
}
