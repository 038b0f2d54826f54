import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["dist", "test-results", "lib/generated"] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: ["error", "smart"],
      // Text from users, servers and models stays text.
      "svelte/no-at-html-tags": "error",
      "no-restricted-properties": ["error", { property: "innerHTML" }, { property: "insertAdjacentHTML" }],
    },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
    // TypeScript checks this, and knows the generics of a component.
    rules: { "no-undef": "off" },
  },
  {
    ignores: ["lib/ipc.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: ["@tauri-apps/*"], paths: ["@lucide/svelte"] }] },
  },
);
