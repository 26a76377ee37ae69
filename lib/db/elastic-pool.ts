import { performance } from "node:perf_hooks";
import pg from "pg";

const MOST = 10;
const PATIENCE_MS = 50;
const LONGEST_PATIENCE_MS = 1000;
const SHRINK_AFTER_MS = 2000;

type Callback = Parameters<pg.Pool["connect"]>[0];

/**
 * Each connection is a Postgres process of 25 MB, and a plain pool opens all that it may at the first burst of queries.
 * This one has them take turns on the usual few, and holds more only while queries are really kept waiting.
 */
export class ElasticPool extends pg.Pool {
  private shrinking?: NodeJS.Timeout;

  constructor(
    private readonly usual: number,
    config: pg.PoolConfig,
  ) {
    super({ ...config, max: usual });
    // The pool drops a connection that is ending.
    this.on("release", (_, client) => this.totalCount > this.options.max && void client.end());
  }

  override connect(): Promise<pg.PoolClient>;
  override connect(callback: Callback): void;
  override connect(callback?: Callback): Promise<pg.PoolClient> | undefined {
    const free = this.idleCount + Math.max(0, this.options.max - this.totalCount);
    const impatience = this.waitingCount >= free ? this.growIfKeptWaiting() : undefined;
    if (!callback) return super.connect().finally(() => clearInterval(impatience));
    super.connect((...given) => {
      clearInterval(impatience);
      callback(...given);
    });
  }

  /** Time in which this process was busy counts for little, since another connection would not have saved it. */
  private growIfKeptWaiting(): NodeJS.Timeout {
    const before = performance.eventLoopUtilization();
    const watch = setInterval(() => {
      const { idle, active } = performance.eventLoopUtilization(before);
      if (idle < PATIENCE_MS / 2 && active < LONGEST_PATIENCE_MS) return;
      clearInterval(watch);
      this.grow();
    }, PATIENCE_MS);
    return watch;
  }

  private grow(): void {
    this.shrinkLater();
    const size = Math.max(this.options.max, this.totalCount);
    this.options.max = Math.min(MOST, size + 1);
    if (size >= MOST) return;
    // Given back at once, the new connection goes to whoever has waited longest.
    super.connect((error, _, release) => error ?? release());
  }

  private shrinkLater(): void {
    clearTimeout(this.shrinking);
    this.shrinking = setTimeout(() => {
      if (this.waitingCount > 0) return this.shrinkLater();
      this.options.max = Math.max(this.usual, Math.floor(this.options.max / 2));
      if (this.options.max > this.usual) this.shrinkLater();
    }, SHRINK_AFTER_MS).unref();
  }
}
