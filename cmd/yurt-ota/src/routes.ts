import { ref, type ObjectRef } from '@yurt/kube';

export type Action = 'page' | 'pods' | 'status' | 'update' | 'pull' | 'health' | 'metrics' | 'openapi';

export interface Route {
  readonly method: 'GET' | 'POST';
  /** As OpenAPI spells it. */
  readonly path: string;
  readonly action: Action;
  /** Needs no token. */
  readonly isPublic?: boolean;
}

const POD = '/openyurt.io/v1/namespaces/{ns}/pods/{podname}';

export const PAGE_ROUTE: Route = { method: 'GET', path: '/', action: 'page', isPublic: true };

export const ROUTES: readonly Route[] = [
  PAGE_ROUTE,
  { method: 'GET', path: '/pods', action: 'pods' },
  { method: 'GET', path: '/openyurt.io/v1/pods', action: 'pods' },
  { method: 'GET', path: '/openyurt.io/v1/status', action: 'status' },
  { method: 'POST', path: `${POD}/update`, action: 'update' },
  { method: 'POST', path: `${POD}/upgrade`, action: 'update' },
  { method: 'POST', path: `${POD}/imagepull`, action: 'pull' },
  { method: 'GET', path: '/healthz', action: 'health', isPublic: true },
  { method: 'GET', path: '/readyz', action: 'health', isPublic: true },
  { method: 'GET', path: '/metrics', action: 'metrics' },
  { method: 'GET', path: '/openapi.json', action: 'openapi', isPublic: true },
];

export interface Match {
  readonly route: Route;
  /** The pod that the path names. Its name is empty on other routes. */
  readonly pod: ObjectRef;
}

const PATTERNS = ROUTES.map((route) => ({
  route,
  pattern: new RegExp(`^${route.path.replaceAll('.', '\\.').replaceAll(/\{\w+\}/g, '([^/]+)')}$`),
}));

export function matchRoute(pathname: string): Match | undefined {
  for (const { route, pattern } of PATTERNS) {
    const [whole, namespace = '', name = ''] = pattern.exec(pathname) ?? [];
    if (whole === undefined) continue;
    try {
      return { route, pod: ref(decodeURIComponent(name), decodeURIComponent(namespace)) };
    } catch {
      // A broken escape names no pod.
      return undefined;
    }
  }
  return undefined;
}
