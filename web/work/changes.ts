/** Whatever changes something that is shown or stored announces it here. */

const listeners = new Set<() => void>();

/** Gives the function that ends the subscription. */
export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function announce(): void {
  for (const listener of listeners) listener();
}

/** Resolves as soon as the condition holds. */
export function until(condition: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (!condition()) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = subscribe(check);
    check();
  });
}
