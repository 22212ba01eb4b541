import type { OtaState } from '@yurt/ota';

/** `starting` is the end of an update: the new version is there, but not yet ready. */
export type Phase = OtaState | 'starting' | 'not-ready';

/** How an app looks in one phase, and what can be done with it. */
export interface Look {
  readonly label: string;
  readonly tone: 'good' | 'offer' | 'busy' | 'bad';
  readonly hint?: string;
  readonly download?: boolean;
  readonly update?: boolean;
}

const LOOKS: Record<Phase, Look> = {
  unmanaged: { label: 'Running', tone: 'good' },
  current: { label: 'Up to date', tone: 'good' },
  held: { label: 'Running', tone: 'good', hint: 'A newer version has not been released to this device yet.' },
  'not-ready': { label: 'Not ready', tone: 'bad' },
  available: {
    label: 'Update available',
    tone: 'offer',
    hint: 'Updating restarts this app.',
    download: true,
    update: true,
  },
  downloading: { label: 'Downloading', tone: 'busy', hint: 'The app keeps running in the meantime.' },
  downloaded: {
    label: 'Ready to update',
    tone: 'offer',
    hint: 'The update is on this device. Updating restarts this app.',
    update: true,
  },
  'download-failed': {
    label: 'Download failed',
    tone: 'bad',
    hint: 'The app has not changed. Download again to update it.',
    download: true,
  },
  'download-outdated': {
    label: 'Newer update available',
    tone: 'offer',
    hint: 'It replaces the one you downloaded. Download again to update.',
    download: true,
  },
  updating: { label: 'Updating', tone: 'busy', hint: 'Keep the device switched on.' },
  starting: { label: 'Starting', tone: 'busy', hint: 'The new version is starting.' },
};

export const WORDING = {
  looks: LOOKS,
  downloadFirst: 'Download first to keep the pause short.',
  offline: 'This device is offline. Its apps keep running, and you can update them once it is connected again.',
  noService: 'The update service on this device is not answering. This page keeps trying.',
  locked: 'Enter the access code to see this device’s apps.',
  wrongCode: 'That is not the access code.',
  noAnswer: 'The device did not answer, so this may not have started.',
  refused: 'That did not work. The device said:',
};

export type Wording = typeof WORDING;
