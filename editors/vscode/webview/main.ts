// Shows the shared form inside VS Code, with messages in place of HTTP.

import { element } from "../../form/dom.js";
import { TemplateForm } from "../../form/form.js";
import type { Host, Progress } from "../../form/model.js";
import type { Call, FromWebview, ToWebview } from "./messages.js";

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void };

const extension = acquireVsCodeApi();
const waiting = new Map<number, { resolve(result: unknown): void; reject(failure: Error): void; progress: Progress | undefined }>();
let lastId = 0;

function remote<M extends keyof Host>(method: M): Host[M] {
  const send = (argument: unknown, progress?: Progress) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject, progress });
      extension.postMessage({ id: lastId, method, argument } as Call);
    });
  return send as Host[M];
}

const host: Host = {
  render: remote("render"),
  deploy: remote("deploy"),
  remove: remote("remove"),
  deployments: remote("deployments"),
  values: remote("values"),
  loadValues: remote("loadValues"),
  keepDraft: remote("keepDraft"),
  copy: remote("copy"),
  save: remote("save"),
};
const problem = element("p", { class: "failure", role: "alert", dir: "auto" });
const main = element("main", {}, problem);
let form: TemplateForm | undefined;

addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  switch (data.type) {
    case "subject":
      problem.textContent = "";
      if (form) {
        form.update(data.subject);
      } else {
        form = new TemplateForm(host, data.subject);
        main.append(form.element);
        if (document.hasFocus()) form.focus();
      }
      break;
    case "problem":
      problem.textContent = data.message;
      break;
    case "progress":
      waiting.get(data.id)?.progress?.(data.result);
      break;
    case "answer":
      waiting.get(data.id)?.resolve(data.result);
      waiting.delete(data.id);
      break;
    case "failure":
      waiting.get(data.id)?.reject(new Error(data.message));
      waiting.delete(data.id);
      break;
  }
});

document.body.append(main);
extension.postMessage({ method: "ready" });
