import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Tooltip } from "./Tooltip.tsx";
import "./button.css";

type ButtonProps = ComponentProps<"button"> & {
  /** A view has one `primary` at most. */
  variant?: "primary" | "plain" | "quiet" | "danger";
  size?: "small" | "large";
  icon?: LucideIcon;
};

export function Button(props: ButtonProps): ReactNode {
  const { variant = "plain", size = "small", icon: Icon, className = "", children, ...rest } = props;
  return (
    <button type="button" className={`button button-${variant} button-${size} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

type IconButtonProps = ButtonProps & { icon: LucideIcon; label: string; keys?: string };

export function IconButton({ label, keys, className = "", ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip label={label} keys={keys}>
      <Button variant="quiet" aria-label={label} className={`button-icon ${className}`} {...rest} />
    </Tooltip>
  );
}
