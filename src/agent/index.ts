export { Failure } from "../protocol/failure.ts";
