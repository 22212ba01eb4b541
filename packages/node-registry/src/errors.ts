/** The base of the registry's own errors. Other refusals by the API server pass through as `ApiError`. */
export abstract class NodeRegistryError extends Error {
  readonly nodeName: string;

  constructor(nodeName: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.nodeName = nodeName;
  }
}

export class NodeNotFoundError extends NodeRegistryError {
  override readonly name = 'NodeNotFoundError';

  constructor(nodeName: string, options?: ErrorOptions) {
    super(nodeName, `node ${JSON.stringify(nodeName)} does not exist`, options);
  }
}

export class NodeExistsError extends NodeRegistryError {
  override readonly name = 'NodeExistsError';

  constructor(nodeName: string, options?: ErrorOptions) {
    super(nodeName, `node ${JSON.stringify(nodeName)} already exists`, options);
  }
}

export class NodeNotHealthyError extends NodeRegistryError {
  override readonly name = 'NodeNotHealthyError';

  constructor(nodeName: string, why: string) {
    super(nodeName, `node ${JSON.stringify(nodeName)} is not healthy: ${why}`);
  }
}

/** The request was wrong in itself, and nothing was sent. */
export class InvalidNodeError extends NodeRegistryError {
  override readonly name = 'InvalidNodeError';
}
