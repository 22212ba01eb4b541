export interface BuildInfo {
  readonly version: string;
  readonly gitCommit: string;
  readonly buildDate: string;
}

/** Filled in by the bundler. */
declare const BUILD_INFO: BuildInfo | undefined;

export const buildInfo: BuildInfo =
  typeof BUILD_INFO === 'undefined'
    ? { version: '0.0.0-source', gitCommit: 'unknown', buildDate: 'unknown' }
    : BUILD_INFO;
