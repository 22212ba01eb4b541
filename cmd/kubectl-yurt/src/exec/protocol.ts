import { isRecord, parseJson } from '@yurt/kube';
import { CliError } from '../errors.ts';

/** Version 5 adds the closing of one channel. Versions before 4 carry no exit code. */
export const V5 = 'v5.channel.k8s.io';
export const V4 = 'v4.channel.k8s.io';

/** The first byte of each message. */
export const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, resize: 4, close: 255 } as const;

export function frame(channel: number, payload: Uint8Array): Buffer {
  return Buffer.concat([Uint8Array.of(channel), payload]);
}

/** Reads the `Status` that ends a command. Undefined if it is not whole; throws if the command could not be run. */
export function exitCodeOf(text: string): number | undefined {
  const status = parseJson(text);
  if (!isRecord(status)) return undefined;
  if (status.status === 'Success') return 0;
  const causes: unknown[] =
    isRecord(status.details) && Array.isArray(status.details.causes) ? status.details.causes : [];
  const code = Number(causes.filter(isRecord).find(({ reason }) => reason === 'ExitCode')?.message);
  if (status.reason === 'NonZeroExitCode' && Number.isInteger(code)) {
    // Windows has wider codes, and one cut down to a byte could pass for success.
    return code >= 1 && code <= 255 ? code : 255;
  }
  throw new CliError(
    typeof status.message === 'string' ? status.message : 'the command failed, and no reason was given',
  );
}
