export type { ChartValues } from './chart.ts';
export { installChart, type InstallOptions, type Release } from './install.ts';
export { executable, startManager, type ManagerOptions, type ManagerProcess } from './manager.ts';
export { startOta, type OtaOptions, type OtaProcess } from './ota.ts';
export { launchPrometheus } from './prometheus.ts';
