import { Component, type ReactNode } from "react";
import { type FailureReport, reportOf } from "../../protocol/index.ts";
import { Dialog } from "./Dialog.tsx";
import { Problem } from "./Problem.tsx";

type BoundaryProps = {
  fallback?: ReactNode;
  /** For a boundary around a dialog: the failure is then shown in a dialog too, and this closes it. */
  onClose?(): void;
  children: ReactNode;
};
type BoundaryState = { failure?: FailureReport };

/** An error boundary: what fails to render, such as a malformed record, does not take the rest of the window down. */
export class Boundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { failure: reportOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    const { fallback, onClose, children } = this.props;
    if (!failure) return children;
    const problem = fallback ?? <Problem failure={failure} />;
    if (!onClose) return problem;
    return (
      <Dialog title="Longhaul" onClose={onClose}>
        {problem}
      </Dialog>
    );
  }
}
