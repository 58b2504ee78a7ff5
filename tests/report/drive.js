// Opens a report in Chromium for page_test.cpp, and prints what it was asked as one JSON object.
//   node drive.js CHROMIUM URL EXPRESSION...
// Each expression is an object, evaluated in the page with probe.js at hand. The page is reloaded between two.

const {chromium} = require("playwright-core");

const [executablePath, url, ...expressions] = process.argv.slice(2);

function fail(problem) {
  console.error(problem);
  process.exitCode = 1;
}

async function ask(page) {
  page.on("pageerror", fail);
  page.on("console", (message) => fail(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || fail(`it fetched ${request.url()}`));
  // What only a user can do.
  for (const [name, action] of Object.entries({
    press: (key) => page.keyboard.press(key),
    typeText: (text) => page.keyboard.type(text),
    click: (selector) => page.click(selector),
    movePointer: (x, y) => page.mouse.move(x, y),
    setWidth: (width) => page.setViewportSize({width, height: 800}),
    setTheme: (colorScheme) => page.emulateMedia({colorScheme}),
    printTo: (path) => page.pdf({path, format: "A4"}).then(() => {}),
  })) {
    await page.exposeFunction(name, action);
  }
  const answers = {};
  for (const [i, expression] of expressions.entries()) {
    await (i ? page.reload() : page.goto(url));
    await page.addScriptTag({path: `${__dirname}/probe.js`});
    Object.assign(answers, await page.evaluate(`(async () => (${expression}))()`));
  }
  console.log(JSON.stringify(answers));
}

chromium
  .launch({
    executablePath,
    chromiumSandbox: process.getuid() !== 0,
    args: ["--disable-gpu", "--disable-quic"],
  })
  .then((browser) =>
    browser
      .newPage({viewport: {width: 1200, height: 800}})
      .then(ask)
      .finally(() => browser.close()),
  )
  .catch(fail);
