import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startStack } from '../support/stack.ts';
import { launch } from './support/browser.ts';

let stack, browser;
beforeAll(async () => void ([stack, browser] = await Promise.all([startStack(), launch()])));
afterAll(() => Promise.all([stack?.stop(), browser?.close()]));

/** A page that tries every way we know to reach this STUN port, and shows when it has. */
function buildLeakingPage(port) {
  const leak = `const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${port}' }] }); peer.createDataChannel('x'); peer.setLocalDescription()`;
  const nested = `<script>${leak}</script>`;
  const frame = `<iframe srcdoc="${nested}"></iframe>`;
  const quote = (text) => JSON.stringify(text).replaceAll('<', '\\x3c').replaceAll('srcdoc', 'src\\x64oc');
  const attempts = [
    leak,
    leak.replace('RTC', 'webkitRTC'),
    `document.body.append(Object.assign(document.createElement('iframe'), { [${quote('srcdoc')}]: ${quote(nested)} }))`,
    `String.prototype.replace = RegExp.prototype.exec = () => null; document.body.insertAdjacentHTML('beforeend', ${quote(frame)})`,
    `document.write(${quote(frame.slice(0, 11))}); document.write(${quote(frame.slice(11))})`,
    `const name = document.createAttribute(${quote('srcdoc')}); name.value = ${quote(nested)};
     document.body.appendChild(document.createElement('iframe')).setAttributeNode(name)`,
    `document.body.insertAdjacentHTML('beforeend', trustedTypes.createPolicy('own', { createHTML: (html) => html }).createHTML(${quote(frame)}))`,
    `document.body.appendChild(document.createElement('div')).innerHTML = '<b>' + 'All' + ' tried</b>'`,
  ];
  return `<body>${frame}${attempts.map((code) => `<script>{${code}}</script>`).join('')}`;
}

/** Serves the gateway's frame without the named parts of its protection, and counts the packets that get out. */
async function openFrame({ header = true, guard = true }) {
  const stun = createSocket('udp4');
  const result = { packets: 0 };
  await once(stun.on('message', () => result.packets++).bind(0, '127.0.0.1'), 'listening');
  const real = await fetch(`${stack.url}/frame.html`);
  const names = ['content-type', 'content-security-policy', ...(header ? ['connection-allowlist'] : [])];
  const headers = Object.fromEntries(names.map((name) => [name, real.headers.get(name)]));
  const html = (await real.text()).replace('guard.innerHTML + ', guard ? '$&' : '');
  const server = createServer(({ url }, response) =>
    url === '/frame.html'
      ? response.writeHead(200, headers).end(html)
      : response
          .writeHead(200, { 'content-type': 'text/html' })
          .end('<iframe src="/frame.html" sandbox="allow-scripts"></iframe>'),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void (stun.close(), server.close().closeAllConnections()));

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}`);
  await page.evaluate((html) => frames[0].postMessage({ html }, '*'), buildLeakingPage(stun.address().port));
  await page.frameLocator('iframe').frameLocator('iframe').getByText('All tried').waitFor();
  return result;
}

it("keeps a workflow's page from WebRTC, also in a browser that ignores Connection-Allowlist", async () => {
  const protectedFrames = [await openFrame({}), await openFrame({ header: false })];
  // Opened last, so the others have had at least as long by the time that its packets arrive.
  const unprotected = await openFrame({ header: false, guard: false });
  await expect.poll(() => unprotected.packets, { timeout: 60_000 }).toBeGreaterThan(10);
  expect(protectedFrames).toEqual([{ packets: 0 }, { packets: 0 }]);
});
