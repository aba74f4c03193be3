package dev.tasklight.analysis.internal.graph;

/** What a node of an {@link ExecutedGraph} stands for. Only tasks, waits and messages take time. */
public enum NodeKind {
  TASK,
  /** A work message, from its send to its receive. Its input is its cause. */
  MESSAGE,
  /** Its input is the fence that its rank last returned from, if any. */
  SEED,
  FLUSH,
  /** An asynchronous task waits, on no worker. Its input is the task, or its previous wait. */
  AWAIT,
  PULL,
  /** A gate opens. Its input is the task that opened it, or else is as a seed's. */
  RELEASE,
  /** A reduction after one more value or its count. Its inputs: the step before, and the source. */
  FOLD,
  /** The end of an epoch's last task. It follows all of them, but lists only the last. */
  BARRIER,
  /** One rank's return from a fence. Its input is the barrier. */
  FENCE
}
