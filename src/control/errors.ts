/** A request to the control API that cannot be carried out. The message names the cause and the fix. */
export class ControlError extends Error {
  constructor(
    readonly status: 400 | 403 | 404 | 405,
    message: string,
  ) {
    super(message);
  }
}
