import { readFileSync } from "node:fs";

/** Finds the parts of a form in a page or a frame. */
export function partsOf(page) {
  const field = (name) => page.getByLabel(name, { exact: true });
  const button = (name) => page.getByRole("main").getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  return {
    field,
    button,
    dialog,
    manifest: page.getByRole("region", { name: "Manifest text" }),
    outcome: page.getByRole("status"),
    deployments: page.getByRole("list", { name: "Deployments" }),
    errorOf: (name) => page.locator(".field", { has: field(name) }).locator(".error"),
    answer: (name) => dialog.getByRole("button", { name }).click(),
    download: async (name) => {
      const [file] = await Promise.all([page.waitForEvent("download"), button(name).click()]);
      return [file.suggestedFilename(), readFileSync(await file.path(), "utf8")];
    },
  };
}
