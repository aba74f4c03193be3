package dev.tasklight;

import java.util.Map;

/**
 * A family of a {@link Flow}'s data, such as the tiles of a matrix.
 *
 * <pre>{@code
 * Data<Ij, double[]> a = flow.data("A", Ij.class, Codecs.DOUBLES, ij -> owner(ij), ij -> load(ij));
 * Datum<double[]> corner = a.at(new Ij(0, 0));
 * }</pre>
 */
public interface Data<K, V> {
  /** Names the datum of a key. It loads nothing, and may also be called in a body. */
  Datum<V> at(K key);

  /**
   * Returns a copy of every datum that a task has named on the root, and an empty map elsewhere.
   * Every rank calls it. It first fences the flow, if there are tasks that no fence has covered.
   */
  Map<K, V> gather(int root);

  /**
   * Returns this rank's own data among those that a task has named. They are not copies, so they
   * must not be changed while the flow has further use for them, and later tasks may change them.
   *
   * @throws IllegalStateException if there are tasks that no fence has covered
   */
  Map<K, V> owned();
}
