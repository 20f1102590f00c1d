/** An error whose message is for the user. Its `remedy`, if any, is { label, run }. */
export class UserError extends Error {
  remedy = null;

  constructor(message, { isGone = false } = {}) {
    super(message);
    this.isGone = isGone;
  }
}

/** The user has pressed Cancel. */
export class Cancelled extends UserError {
  constructor() {
    super("Cancelled.");
  }
}
