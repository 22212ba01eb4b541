const REGISTRY = /^[a-z\d]([a-z\d.-]*[a-z\d])?(:\d+)?$/i;
const COMPONENT = /^[a-z\d]+(([._]|__|-+)[a-z\d]+)*$/;
const NAME_AND_TAG = /^(.{1,255}):(\w[\w.-]{0,127})$/;

/** Completes a short name as the kubelet does, because containerd finds an image only by its full name. */
export function parseReference(reference: string): { name: string; tag: string } {
  const [, repository = '', tag = ''] = NAME_AND_TAG.exec(reference) ?? [];
  const [first = '', ...rest] = repository.split('/');
  const hasRegistry = rest.length > 0 && (first === 'localhost' || /[.:]/.test(first));
  const [registry, components] = hasRegistry ? [first, rest] : ['docker.io', [first, ...rest]];
  if (!REGISTRY.test(registry) || !components.every((component) => COMPONENT.test(component))) {
    throw new Error(`${JSON.stringify(reference)} is not a lower-case NAME:TAG, such as example.com/yurt-manager:1.0`);
  }
  const library = registry === 'docker.io' && components.length === 1 ? ['library'] : [];
  return { name: `${[registry, ...library, ...components].join('/')}:${tag}`, tag };
}
