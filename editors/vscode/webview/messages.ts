import type { Host, Result, Subject } from "../../form/model.js";

/** The webview calls a method of the host, which lives in the extension. */
export type Call = { [M in keyof Host]: { id: number; method: M; argument: Parameters<Host[M]>[0] } }[keyof Host];

export type FromWebview = Call | { method: "ready" };

export type ToWebview =
  | { type: "subject"; subject: Subject }
  /** The template cannot be read as it stands. */
  | { type: "problem"; message: string }
  | { type: "progress"; id: number; result: Result }
  | { type: "answer"; id: number; result: unknown }
  | { type: "failure"; id: number; message: string };
