// Draws a picture on a 1080p canvas and saves screenshots of it, as a browser game's test would.
//
// usage: node playwright.cjs PEERS CHROMIUM PICTURE.png SHOTS

const fs = require("node:fs");
const path = require("node:path");

const [peers, executablePath, picture, shots] = process.argv.slice(2);
const { chromium } = require(path.resolve(peers, "node_modules/playwright-core"));

async function main() {
  // Chromium cannot start its sandbox as root.
  const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid() !== 0 });
  const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
  await page.setContent(`
    <body style="margin: 0"><canvas width="1920" height="1080" style="display: block"></canvas>
    <img hidden src="data:image/png;base64,${fs.readFileSync(picture, "base64")}">`);
  for (let shot = 0; shot < Number(shots); shot++) {
    await page.evaluate((shift) => {
      const canvas = document.querySelector("canvas").getContext("2d");
      canvas.imageSmoothingEnabled = false;
      canvas.drawImage(document.querySelector("img"), shift, 0, 1920, 1080);
    }, shot);
    await page.screenshot({ path: "playwright.png" });
  }
  await browser.close();
}

main();
