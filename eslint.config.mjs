import js from "@eslint/js";

export default [
  {ignores: ["build*/"]},
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      // The page's scripts share one scope, which only tsc sees whole: it finds the undefined names.
      "no-undef": "off",
      "no-unused-vars": ["error", {vars: "local", argsIgnorePattern: "^_$"}],
    },
  },
  {files: ["**/*.js"], languageOptions: {sourceType: "script"}},
];
