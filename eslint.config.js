import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" } },
  {
    files: ["src/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      // A user's text must never become markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  // What the tests evaluate runs in the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
