import { Component, type ReactNode } from "react";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import { Dialog } from "./Dialog.tsx";
import { Problem } from "./Problem.tsx";

type BoundaryProps = {
  fallback?: ReactNode;
  /** If it holds a dialog, the failure is shown in one, which this closes. */
  onClose?(): void;
  children: ReactNode;
};
type BoundaryState = { failure?: FailureReport };

/** Keeps what cannot be drawn, such as a malformed record, from taking the rest of the window with it. */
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
