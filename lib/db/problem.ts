/** A database that cannot be used. The message is one sentence for the user, with the cause and the remedy. */
export class DatabaseProblem extends Error {}
