import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { WebSocketServer } from 'ws';

export const V4 = 'v4.channel.k8s.io';
export const V5 = 'v5.channel.k8s.io';

export const send = (socket, channel, data) => socket.send(Buffer.concat([Buffer.of(channel), Buffer.from(data)]));

export function finish(socket, code = 0) {
  const details = { causes: [{ reason: 'ExitCode', message: String(code) }] };
  const status = code === 0 ? { status: 'Success' } : { status: 'Failure', reason: 'NonZeroExitCode', details };
  send(socket, 3, JSON.stringify(status));
  socket.close(1000);
}

/** Like `cat`, but it ends with the given code. */
export function echo(socket, code = 0) {
  socket.on('message', (message) => {
    if (message[0] === 0) send(socket, 1, message.subarray(1));
    if (message[0] === 255 && message[1] === 0) finish(socket, code);
  });
}

/** Speaks the exec protocol on loopback. `answer` may give `[status, headers, body]` instead of an upgrade. */
export async function startExecServer({ tls, protocol = V5, autoPong = true, answer, session = finish }) {
  const server = tls
    ? https.createServer({ ...tls, requestCert: true, rejectUnauthorized: false })
    : http.createServer();
  const sockets = new WebSocketServer({ noServer: true, autoPong, handleProtocols: () => protocol });
  const requests = [];
  const connections = [];
  server.on('upgrade', (request, connection, head) => {
    connections.push(connection.on('error', () => undefined));
    const url = new URL(request.url, 'http://server');
    requests.push({ url, headers: request.headers, user: connection.getPeerCertificate?.().subject?.CN });
    const refusal = answer?.(url);
    if (refusal === 'silence') return;
    if (!refusal) return sockets.handleUpgrade(request, connection, head, (socket) => session(socket, url));
    const [status, headers, body = ''] = refusal;
    const response = new http.ServerResponse(request);
    response.assignSocket(connection);
    response.writeHead(status, { ...headers, 'Content-Length': Buffer.byteLength(body) }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stop = () => {
    for (const connection of connections) connection.destroy();
    server.close();
  };
  return { port, url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}`, requests, stop };
}
