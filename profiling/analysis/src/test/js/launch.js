import playwright from "playwright-core";

/** Starts $FIREFOX, or else $CHROMIUM. */
export function launch() {
  // Playwright's usual driver needs its own build of Firefox. A stock one speaks WebDriver BiDi.
  return process.env.FIREFOX
    ? playwright._bidiFirefox.launch({
      executablePath: process.env.FIREFOX,
      firefoxUserPrefs: { "browser.download.folderList": 2, "browser.download.dir": process.env.PAGES },
    })
    : playwright.chromium.launch({
      executablePath: process.env.CHROMIUM,
      args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
    });
}
