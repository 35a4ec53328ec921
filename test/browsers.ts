import { chromium, firefox } from 'playwright';
import { afterAll, inject } from 'vitest';

/** Whether this suite's project is Firefox's: see `browserProjects`. */
export const isFirefox = inject('browser') === 'firefox';

const launchChromium = () =>
  chromium.launch({
    executablePath: process.env.VTG_CHROMIUM ?? '/usr/bin/chromium',
    args: ['--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });

// This channel drives an ordinary Firefox, by WebDriver BiDi. Playwright stays at 1.64 for it: later versions send
// `emulation.setMediaFeaturesOverride`, which Firefox 157 does not know yet.
const launchFirefox = () =>
  firefox.launch({
    channel: 'moz-firefox',
    executablePath: process.env.VTG_FIREFOX ?? '/usr/bin/firefox-esr',
    firefoxUserPrefs: { 'network.proxy.type': 0, 'network.dns.disabled': true, 'media.autoplay.default': 0 },
  });

/** Starts this project's browser, which looks up no host names. It ends with the suite. */
export async function launchBrowser() {
  const browser = await (isFirefox ? launchFirefox() : launchChromium());
  afterAll(() => browser.close());
  return browser;
}
