/**
 * A vitest project for each browser, in which `test/browsers.ts` starts that browser. `--project firefox` runs only one.
 *
 * @param test - The options of both projects.
 * @param inFirefox - What differs in Firefox, such as an `exclude` for suites that would only repeat a long computation.
 */
export const browserProjects = (test, inFirefox = {}) => [
  { test: { ...test, name: 'chromium', provide: { browser: 'chromium' } } },
  { test: { ...test, ...inFirefox, name: 'firefox', provide: { browser: 'firefox' } } },
];
