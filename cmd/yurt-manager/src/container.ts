// tsyringe refuses to load without this polyfill, even though no decorator is used.
import 'reflect-metadata/lite';
import { container as root, instanceCachingFactory } from 'tsyringe';

declare const provides: unique symbol;

/** Names a dependency and fixes its type. Decorators would do neither in a bundle, which has no type metadata. */
export type Token<T> = symbol & { readonly [provides]: (value: T) => T };

export const token = <T>(name: string): Token<T> => Symbol(name) as Token<T>;

/** A tsyringe scope in which each token's value is made once, when it is first needed. */
export class Container {
  readonly #scope = root.createChildContainer();

  provide<T>(name: Token<T>, make: () => NoInfer<T>): void {
    this.#scope.register(name, { useFactory: instanceCachingFactory(make) });
  }

  readonly get = <T>(name: Token<T>): T => this.#scope.resolve<T>(name);
}
