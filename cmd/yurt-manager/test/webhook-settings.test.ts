import { expect, it } from 'vitest';
import { webhooks } from '../src/catalogue.ts';
import { readCommandLine } from '../src/command-line.ts';
import { helpText } from '../src/help.ts';
import { selectWebhooks, webhookVariables } from '../src/webhook-settings.ts';

function settingsOf(environment, ...args) {
  const command = readCommandLine(args, environment);
  if (command.kind !== 'run') throw new Error(`the command is ${command.kind}`);
  return command.settings.webhooks;
}
const enabledBy = (...args) => settingsOf({}, ...args).enabled.map(({ name }) => name);

it('serves the independent webhooks whichever controllers run, unless they are disabled', () => {
  const independent = ['pod', 'endpoints', 'endpointslice', 'node'];
  expect(enabledBy()).toEqual(expect.arrayContaining(independent));
  expect(enabledBy('--controllers=')).toEqual(independent);
  expect(enabledBy('--controllers=', '--disable-independent-webhooks=pod,node')).toEqual(independent.slice(1, -1));
  expect(enabledBy('--controllers=', '--disable-independent-webhooks=*')).toEqual([]);
});

it("turns a controller's webhook on and off with the controller alone", () => {
  const owned = [{ ...webhooks[0]!, controller: 'owner' }];
  expect(selectWebhooks(owned, [{ name: 'owner' }], ['*'])).toEqual(owned);
  expect(selectWebhooks(owned, [{ name: 'other' }], [])).toEqual([]);
});

it('listens on WEBHOOK_PORT, else on the flag, and publishes the flag only if it is given', () => {
  expect(settingsOf({ WEBHOOK_PORT: '' })).toMatchObject({ address: { port: 10273 }, publicPort: undefined });
  expect(settingsOf({}, '--webhook-port=9443')).toMatchObject({ address: { port: 9443 }, publicPort: 9443 });
  expect(settingsOf({ WEBHOOK_PORT: '0' })).toMatchObject({ address: { port: 0 }, publicPort: undefined });
  expect(settingsOf({ WEBHOOK_PORT: '1' }, '--webhook-port=2')).toMatchObject({ address: { port: 1 }, publicPort: 2 });
});

it.each([
  [{}, 'secret'],
  [{ WEBHOOK_CERT_WRITER: 'fs' }, 'directory'],
  [{ WEBHOOK_HOST: '192.0.2.7' }, 'directory'],
  [{ WEBHOOK_HOST: 'Edge.example.com', WEBHOOK_CERT_WRITER: 'secret' }, 'secret'],
])('with %j keeps certificates in the %s', (environment, store) => {
  expect(settingsOf(environment).store).toBe(store);
});

it.each([
  ['WEBHOOK_PORT', 'tcp://10.0.0.1:443'],
  ['WEBHOOK_PORT', '65536'],
  ['WEBHOOK_HOST', 'https://example.com'],
  ['WEBHOOK_HOST', 'example.com:443'],
  ['SECRET_NAME', 'a/b'],
  ['SERVICE_NAME', 'a b'],
])('refuses %s=%s', (name, value) => {
  expect(() => settingsOf({ [name]: value })).toThrow(`${name}: "${value}" is not`);
});

it('lists the webhooks and the variables in the help', async () => {
  const help = await helpText(200);
  for (const { summary } of webhooks) expect(help).toContain(summary);
  for (const { name } of Object.values(webhookVariables)) expect(help).toContain(name);
});
