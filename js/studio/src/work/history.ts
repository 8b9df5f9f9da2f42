// Undo and redo, over values that are never changed in place.

const MOST_STEPS = 500;

export class History<T> {
  private readonly past: T[] = [];
  private future: T[] = [];

  constructor(public present: T) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  push(next: T): void {
    if (this.past.push(this.present) > MOST_STEPS) this.past.shift();
    [this.present, this.future] = [next, []];
  }

  undo(): void {
    this.move(this.past, this.future);
  }

  redo(): void {
    this.move(this.future, this.past);
  }

  private move(from: T[], to: T[]): void {
    if (from.length === 0) return;
    to.push(this.present);
    this.present = from.pop()!;
  }
}
