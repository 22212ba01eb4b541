export { serviceTopologyEndpoints } from './endpoints.ts';
export { serviceTopologyEndpointSlices } from './endpoint-slices.ts';
