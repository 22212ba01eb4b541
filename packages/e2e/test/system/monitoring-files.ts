import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { CHART } from '../../src/chart.ts';

export const ALERTS_FILE = path.join(CHART, 'files/alerts.yaml');
export const ruleFile = parse(readFileSync(ALERTS_FILE, 'utf8'));
export const alerts = ruleFile.groups.flatMap(({ rules }) => rules);
export const dashboard = JSON.parse(readFileSync(path.join(CHART, 'files/dashboard.json'), 'utf8'));

export const readDoc = (name) => readFileSync(path.join(CHART, '../../docs', name), 'utf8');
