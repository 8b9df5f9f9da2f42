// Text that is typed and not yet applied. It is no part of undo, outlasts a reload, and is the same in every tab.

import { notices } from "../notices.js";

export interface Draft {
  text: string;
  /** The file's text when the typing began. */
  base: string;
}

addEventListener("storage", () => notices.changed());

export class Drafts {
  private readonly prefix: string;

  constructor(project: string) {
    this.prefix = `wayfolk draft ${project} `;
  }

  get(file: string): Draft | null {
    return JSON.parse(localStorage.getItem(this.prefix + file) ?? "null");
  }

  set(file: string, draft: Draft | null): void {
    if (draft) localStorage.setItem(this.prefix + file, JSON.stringify(draft));
    else localStorage.removeItem(this.prefix + file);
    notices.changed();
  }

  get files(): string[] {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(this.prefix) ? [key.slice(this.prefix.length)] : [],
    );
  }
}
