import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["crates/**"], languageOptions: { globals: globals.browser } },
  { files: ["checks/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
