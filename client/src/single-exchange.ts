// One HTTP exchange on a bare socket, for the hook's process. Node's own client takes 10 ms longer to start, which is a
// third of all that the hook adds to starting Node.
import { sendRequest, unreachable, type SendRequest, type HttpResponse } from './http.ts';

function joinChunks(body: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0, end = body.indexOf('\r\n'); end >= 0; end = body.indexOf('\r\n', at)) {
    const size = parseInt(body.toString('latin1', at, end), 16);
    if (!(size > 0)) return size === 0 ? Buffer.concat(chunks) : undefined;
    chunks.push(body.subarray(end + 2, end + 2 + size));
    at = end + size + 4;
  }
  return undefined;
}

/** Undefined until the whole response is there. */
function parseResponse(received: Buffer, isClosed: boolean): HttpResponse | undefined {
  const split = received.indexOf('\r\n\r\n');
  if (split < 0) return undefined;
  const head = received.toString('latin1', 0, split);
  const rest = received.subarray(split + 4);
  const length = /^content-length: *(\d+)/im.exec(head)?.[1];
  const isWhole = length === undefined ? isClosed : rest.length >= Number(length);
  const body = /^transfer-encoding: *chunked/im.test(head) ? joinChunks(rest) : isWhole ? rest : undefined;
  return body && { status: Number(head.split(' ')[1]), text: body.toString() };
}

export const sendSingleRequest: SendRequest = (request) => {
  const { url, path, method, headers, text, timeout } = request;
  const { protocol, host, hostname, port, pathname, search } = new URL(url + path);
  // Starting TLS costs far more than the client does.
  if (protocol !== 'http:') return sendRequest(request);
  const fields = { host, ...headers, connection: 'close', 'content-length': Buffer.byteLength(text ?? '') };
  const head = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const settle = (isClosed: boolean): void => {
      const response = parseResponse(received, isClosed);
      if (!response && !isClosed) return;
      clearTimeout(timer);
      if (response) resolve(response);
      else reject(unreachable(request));
    };
    const socket = process.getBuiltinModule('node:net').connect({
      host: hostname.replace(/^\[|\]$/g, ''),
      port: Number(port || 80),
      noDelay: true,
      // Read straight into a buffer, which spares the start of a stream.
      onread: {
        buffer: Buffer.allocUnsafeSlow(64 * 1024),
        callback(size, buffer) {
          received = Buffer.concat([received, buffer.subarray(0, size)]);
          settle(false);
          return true;
        },
      },
    });
    const timer = setTimeout(() => {
      reject(unreachable(request, 'timeout'));
      socket.destroy();
    }, timeout);
    socket.on('error', (error) => reject(unreachable(request, error))).on('close', () => settle(true));
    socket.write(`${method} ${pathname}${search} HTTP/1.1\r\n${head.join('')}\r\n${text ?? ''}`);
  });
};
