import { Component, type ReactNode } from "react";
import { type FailureReport, reportOf } from "../../protocol/failure.ts";
import { Problem } from "./Problem.tsx";

type BoundaryProps = { fallback?: ReactNode; children: ReactNode };
type BoundaryState = { failure?: FailureReport };

/** Keeps what cannot be drawn, such as a malformed record, from taking the rest of the window with it. */
export class Boundary extends Component<BoundaryProps, BoundaryState> {
  override state: BoundaryState = {};

  static getDerivedStateFromError(error: unknown): BoundaryState {
    return { failure: reportOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    return failure ? (this.props.fallback ?? <Problem failure={failure} />) : this.props.children;
  }
}
