import { startControlPlane, type ControlPlane } from '@yurt/testing';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openApiDocument } from '../src/openapi.ts';
import { ROUTES } from '../src/routes.ts';
import { accessSuite } from './access.suite.ts';
import { answersSeen } from './device.ts';
import { offlineSuite } from './offline.suite.ts';
import { requestsSuite } from './requests.suite.ts';
import { staticPodsSuite } from './static-pods.suite.ts';

let plane: ControlPlane;
beforeAll(async () => {
  plane = await startControlPlane();
});
afterAll(() => plane?.stop());

describe('requests', () => requestsSuite(() => plane));
describe('access', () => accessSuite(() => plane));
describe('without the cloud', () => offlineSuite(() => plane));
describe('static pods', () => staticPodsSuite(() => plane));

describe('the OpenAPI document', () => {
  const operations = Object.entries(openApiDocument.paths).flatMap(([path, item]) =>
    Object.entries(item as Record<string, { responses: object; security?: [] }>)
      .filter(([key]) => key !== 'parameters')
      .map(([method, operation]) => ({ name: `${method.toUpperCase()} ${path}`, ...operation })),
  );

  it('has the routes of the server, and knows which need no token', () => {
    expect(operations.map(({ name, security }) => [name, security?.length === 0])).toEqual(
      ROUTES.map(({ method, path, isPublic = false }) => [`${method} ${path}`, isPublic]),
    );
  });

  it('has exactly the status codes that all the tests above were given', () => {
    const documented = operations.flatMap(({ name, responses }) =>
      Object.keys(responses).map((code) => `${name} ${code}`),
    );
    expect([...answersSeen].toSorted()).toEqual(documented.toSorted());
  });
});
