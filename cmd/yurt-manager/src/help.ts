import { helpPage } from '@yurt/runtime/cli';
import { controllers, flagGroups, unimplemented, webhooks, type ControllerEntry } from './catalogue.ts';
import { INDEPENDENT_WEBHOOKS } from './flags.ts';
import { webhookVariables, type Variable } from './webhook-settings.ts';

const USAGE = `Usage: yurt-manager [flags]

Runs the controllers of an edge fleet. Give a value as --flag=value or --flag value; a boolean takes only the first form.`;

export function helpText(width: number): Promise<string> {
  const epilogue = [variableList(), webhookList(), controllerList()].join('\n\n');
  return helpPage({ usage: USAGE, groups: flagGroups, epilogue, width });
}

function variableList(): string {
  const lines = Object.values<Variable>(webhookVariables).flatMap(({ name, help, default: text }) => [
    `  ${name}`,
    `      ${help}${text ? ` (default ${text})` : ''}`,
  ]);
  return ['Environment variables:', ...lines].join('\n');
}

function webhookList(): string {
  const missing = INDEPENDENT_WEBHOOKS.filter((name) => !webhooks.some((webhook) => webhook.name === name));
  return [
    'Admission webhooks:',
    ...webhooks.flatMap(({ name, controller, summary }) => [
      `  ${name}${controller ? ` (with ${controller})` : ''}`,
      `      ${summary}`,
    ]),
    ...missing.map((name) => `  ${name} (not implemented)`),
  ].join('\n');
}

function controllerList(): string {
  const line = ({ name, aliases }: ControllerEntry): string => `  ${[name, ...aliases].join(', ')}`;
  return [
    'Controllers and their aliases:',
    ...controllers.flatMap((controller) => [line(controller), `      ${controller.summary}`]),
    '',
    'Not implemented (skipped under *, and accepted as -NAME):',
    ...unimplemented.map(line),
  ].join('\n');
}
