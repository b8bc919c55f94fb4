import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  {
    files: ["form/**/*.{js,ts}", "vscode/**/*.{mjs,ts}"],
    ignores: ["**/testdata/**"],
    extends: [ts.configs.strictTypeChecked, ts.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "no-undef": "off", // tsc knows the globals of each side.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Users' text must stay text." })),
      ],
    },
  },
  {
    // Tests run in Node, and send some functions to the browser.
    files: ["**/testdata/**"],
    languageOptions: { globals: Object.fromEntries(["Buffer", "console", "document", "navigator", "performance", "process", "URL"].map((name) => [name, "readonly"])) },
  },
);
