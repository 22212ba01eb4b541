import type { Webhook } from '@yurt/admission';
import { controllers, flagGroups, unimplemented, webhooks } from '@yurt/manager/catalogue';
import { webhookVariables, type Variable } from '@yurt/manager/webhook-settings';
import { allFlags as otaFlags } from '@yurt/ota-server/settings';
import type { Controller, Flag, Permission } from '@yurt/runtime';
import type { GeneratedFile } from './files.ts';
import { code, codes, page, plain, table } from './markdown.ts';
import { rulesFor } from './rules.ts';

const SYNTAX = `Values are spelt as for Go programs: \`--flag=value\` or \`--flag value\`, and only the first for a \`bool\`. A \`duration\` has
a unit, as in \`40s\` or \`1h30m\`. \`strings\` are separated by commas, and repeating the flag appends; for other types the last
one counts. \`--help\` prints the same lists. The plugin's flags are in [kubectl yurt](kubectl-yurt.md).`;

const RIGHTS = `The chart grants the rights below for the controllers and webhooks that are on. The lock and the
[certificates](webhooks.md#the-configurations) need a few more.`;

export function flagReference(): GeneratedFile[] {
  const content = page(
    '# Flags, controllers and webhooks',
    SYNTAX,
    '## Flags of yurt-manager',
    ...flagGroups.flatMap(({ title, flags }) => (flags.length > 0 ? [`### ${title}`, flagTable(flags)] : [])),
    '## Environment variables',
    'These are read by yurt-manager. An empty one counts as unset. Both programs also read `KUBECONFIG`.',
    table(
      ['Variable', 'Default', 'Meaning'],
      Object.values<Variable>(webhookVariables).map((it) => [code(it.name), code(it.default ?? ''), plain(it.help)]),
    ),
    '## Controllers',
    RIGHTS,
    ...controllers.flatMap(describeController),
    '### Not implemented',
    'These are skipped under `*` with one warning, accepted as `-NAME`, and an error when asked for by name.',
    table(
      ['Controller', 'Alias'],
      unimplemented.map(({ name, aliases }) => [code(name), codes(aliases)]),
    ),
    '## Admission webhooks',
    ...webhooks.flatMap(describeWebhook),
    '## Flags of yurt-ota',
    flagTable(otaFlags),
  );
  return [{ path: 'docs/flags.md', content }];
}

function flagTable(flags: readonly Flag[]): string {
  return table(
    ['Flag', 'Type', 'Default', 'Meaning'],
    flags.map((flag) => [code(`--${flag.name}`), flag.type, code(flag.default), plain(flag.help)]),
  );
}

function describeController({ name, aliases, summary, flags, permissions }: Controller): string[] {
  const facts = [
    ...(aliases.length > 0 ? [`- Also called ${codes(aliases)}`] : []),
    ...(flags.length > 0 ? [`- Reads ${codes(flags.map((flag) => `--${flag.name}`))}`] : []),
  ];
  return [`### ${name}`, sentence(summary), ...(facts.length > 0 ? [facts.join('\n')] : []), rights(permissions)];
}

function describeWebhook({ name, summary, controller, resource, entries, ...webhook }: Webhook): string[] {
  const switchedBy = controller
    ? `It is on with ${code(controller)}.`
    : `${code(`--disable-independent-webhooks=${name}`)} turns it off.`;
  return [
    `### ${name}`,
    `${sentence(summary)} ${switchedBy}`,
    table(
      ['Entry', 'Path', 'Called on', 'Failure policy'],
      entries.map((entry) => [
        code(entry.name),
        code(entry.path),
        `${resource.kind}: ${entry.operations.join(', ').toLowerCase()}`,
        code(webhook.failurePolicy),
      ]),
    ),
    rights(webhook.permissions),
  ];
}

const sentence = (text: string): string => `${plain(text).replace(/\.$/, '')}.`;

function rights(permissions: readonly Permission[]): string {
  if (permissions.length === 0) return 'It needs no rights.';
  return table(
    ['Resource', 'API group', 'Verbs'],
    rulesFor(permissions).map(({ apiGroups: [group], resources: [resource], resourceNames, verbs }) => [
      code(resource) + (resourceNames ? ` named ${codes(resourceNames)}` : ''),
      code(group) || 'core',
      verbs.join(', '),
    ]),
  );
}
