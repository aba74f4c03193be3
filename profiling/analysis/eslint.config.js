import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    files: ["src/main/**/*.js"],
    languageOptions: { globals: { ...globals.browser, d3: "readonly" } },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-lines-per-function": ["error", 60],
      // A user's names must stay text, and numbers the same in every locale.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "html", "toLocaleString"].map(
          (property) => ({ property }),
        ),
      ],
    },
  },
  { files: ["src/test/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
