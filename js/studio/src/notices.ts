// Tells the page that something has changed, and holds the one message that the user is shown.

export interface Notice {
  text: string;
  isError: boolean;
  /** What the user may do about it. */
  action?: { label: string; act(): unknown };
}

export class Notices {
  current: Notice | null = null;
  private version = 0;
  private readonly listeners = new Set<() => void>();

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  readonly getVersion = (): number => this.version;

  changed(): void {
    this.version++;
    this.listeners.forEach((listener) => listener());
  }

  tell(text: string | null, action?: Notice["action"]): void {
    this.current = text === null ? null : { text, isError: false, action };
    this.changed();
  }

  readonly fail = (error: unknown, action?: Notice["action"]): void => {
    const text = error instanceof Error ? error.message : String(error);
    this.current = { text, isError: true, action };
    this.changed();
  };

  /** Runs something that the user asked for. It replaces the last message, and what it throws is shown. */
  attempt(act: () => unknown): void {
    this.current = null;
    try {
      const result = act();
      if (result instanceof Promise) result.then(() => this.changed(), this.fail);
      this.changed();
    } catch (error) {
      this.fail(error);
    }
  }
}

export const notices = new Notices();
