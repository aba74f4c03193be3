package dev.tasklight;

/**
 * An input that the runtime fetches from the rank that holds the value, instead of waiting for a
 * send. Use it for data that exists before the run, when its holder cannot know which tasks need
 * it.
 *
 * <pre>{@code
 * Pull<double[]> row = use.pulls("row", Codecs.DOUBLES, k -> k % world.ranks(), ownRows::get);
 * use.body((k, t) -> System.out.println(row.get(t).length));
 * }</pre>
 */
public interface Pull<V> {
  /** Fetches only once all other inputs are in, which holds less memory but hides no latency. */
  Pull<V> lazily();

  V get(Task task);
}
