package dev.tasklight.trace.internal.support;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calls and the time of nested spans, for each path of names and each rank. Every thread's
 * spans are fed to a {@link Cursor} of its own. Not safe for use by several threads at once.
 *
 * <p>Nothing here is recursive, since the regions of a recursive method may nest very deeply.
 *
 * @param <K> what tells a span from its siblings, such as its name
 */
public final class CallTree<K> {
  private final List<Node> nodes = new ArrayList<>();
  private final Map<K, Node> roots = new LinkedHashMap<>();

  /** Makes a cursor for one thread of a rank. */
  public Cursor cursor(int rank) {
    return new Cursor(rank);
  }

  /** Finds or makes the node of this name under the parent, or at the top if that is null. */
  public Node child(@Nullable Node parent, K name) {
    Map<K, Node> siblings = parent == null ? roots : parent.children;
    Node node = siblings.get(name);
    if (node == null) {
      node = new Node(parent, name, nodes.size());
      siblings.put(name, node);
      nodes.add(node);
    }
    return node;
  }

  /** All nodes, by {@link Node#index}. */
  public List<Node> nodes() {
    return List.copyOf(nodes);
  }

  /** All nodes, each followed by its subtree. Siblings are in the order of their first calls. */
  public List<Node> depthFirst() {
    List<Node> ordered = new ArrayList<>();
    Deque<Node> toVisit = new ArrayDeque<>();
    pushLatestFirst(roots.values(), toVisit);
    while (!toVisit.isEmpty()) {
      Node node = toVisit.pop();
      ordered.add(node);
      pushLatestFirst(node.children.values(), toVisit);
    }
    return ordered;
  }

  /** The time of the outermost spans, summed over all threads. */
  public long totalNs() {
    return roots.values().stream().mapToLong(Node::inclusiveNs).sum();
  }

  // The spans of different threads may be fed in any order, so a map's own order will not do.
  private void pushLatestFirst(Collection<Node> siblings, Deque<Node> stack) {
    Comparator<Node> byFirstCall =
        Comparator.<Node>comparingLong(node -> node.firstCallNs).thenComparingInt(Node::index);
    siblings.stream().sorted(byFirstCall.reversed()).forEach(stack::push);
  }

  /** One rank's part of a node. */
  private static final class Totals {
    long calls;
    long inclusiveNs;
  }

  /** One path of names. Figures are summed over all ranks, unless a rank is given. */
  public final class Node {
    private final @Nullable Node parent;
    private final K name;
    private final int index;
    private final int depth;
    private final Map<K, Node> children = new LinkedHashMap<>();
    private final Map<Integer, Totals> byRank = new HashMap<>(2);
    private long firstCallNs = Long.MAX_VALUE;

    private Node(@Nullable Node parent, K name, int index) {
      this.parent = parent;
      this.name = name;
      this.index = index;
      depth = parent == null ? 0 : parent.depth + 1;
    }

    /** Adds figures that were counted elsewhere, such as in another rank's tree. */
    public void add(int rank, long calls, long inclusiveNs) {
      Totals totals = totalsOf(rank);
      totals.calls += calls;
      totals.inclusiveNs += inclusiveNs;
    }

    public K name() {
      return name;
    }

    public @Nullable Node parent() {
      return parent;
    }

    /** Counts from 0 in the order in which nodes were made, so a parent's is the lower. */
    public int index() {
      return index;
    }

    /** The number of its ancestors. */
    public int depth() {
      return depth;
    }

    public boolean isLeaf() {
      return children.isEmpty();
    }

    /** The labels of its ancestors and its own, joined by slashes. */
    public String path(Function<K, String> label) {
      Deque<String> labels = new ArrayDeque<>();
      for (Node node = this; node != null; node = node.parent) {
        labels.push(label.apply(node.name));
      }
      return String.join("/", labels);
    }

    /** The ranks that have this path, in ascending order. */
    public List<Integer> ranks() {
      return byRank.keySet().stream().sorted().toList();
    }

    public long calls() {
      return byRank.values().stream().mapToLong(totals -> totals.calls).sum();
    }

    public long calls(int rank) {
      return byRank.containsKey(rank) ? totalsOf(rank).calls : 0;
    }

    /** The inclusive times of the ranks that have this path. */
    public LongSummaryStatistics inclusiveNsPerRank() {
      return byRank.values().stream().mapToLong(totals -> totals.inclusiveNs).summaryStatistics();
    }

    public long inclusiveNs() {
      return inclusiveNsPerRank().getSum();
    }

    public long inclusiveNs(int rank) {
      return byRank.containsKey(rank) ? totalsOf(rank).inclusiveNs : 0;
    }

    /** Its time less that of its children. */
    public long exclusiveNs() {
      return inclusiveNs() - children.values().stream().mapToLong(Node::inclusiveNs).sum();
    }

    public long exclusiveNs(int rank) {
      return inclusiveNs(rank)
          - children.values().stream().mapToLong(child -> child.inclusiveNs(rank)).sum();
    }

    private Totals totalsOf(int rank) {
      return byRank.computeIfAbsent(rank, unused -> new Totals());
    }
  }

  /** Follows one thread through the tree. It allocates only for a new path or a new depth. */
  public final class Cursor {
    private final Integer rank; // Boxed once, and not for each span.
    private final List<Frame> frames = new ArrayList<>(2);
    private int depth;

    private Cursor(int rank) {
      this.rank = rank;
    }

    /** Opens a span, which counts as a call at once. */
    public void enter(K name, long timeNs) {
      Node node = child(depth == 0 ? null : frames.get(depth - 1).node, name);
      if (depth == frames.size()) {
        frames.add(new Frame());
      }
      Frame frame = frames.get(depth++);
      if (frame.node != node) {
        frame.node = node;
        frame.totals = node.byRank.computeIfAbsent(rank, unused -> new Totals());
      }
      frame.beginNs = timeNs;
      frame.chargedUntilNs = timeNs;
      Objects.requireNonNull(frame.totals).calls++;
      node.firstCallNs = Math.min(node.firstCallNs, timeNs);
    }

    /** The node of the innermost open span, if there is one. */
    public @Nullable Node current() {
      return depth == 0 ? null : frames.get(depth - 1).node;
    }

    /** Ends the innermost span, and returns how long it lasted. */
    public long leave(long timeNs) {
      Frame frame = frames.get(--depth);
      frame.chargeUntil(timeNs);
      return timeNs - frame.beginNs;
    }

    /** Makes the open spans count until now. Their real ends correct that, even if earlier. */
    public void chargeOpenSpans(long nowNs) {
      frames.subList(0, depth).forEach(frame -> frame.chargeUntil(nowNs));
    }
  }

  /** An open span. The object is reused for the next span at its depth. */
  private final class Frame {
    @Nullable Node node;
    @Nullable Totals totals;
    long beginNs;
    long chargedUntilNs;

    void chargeUntil(long timeNs) {
      Objects.requireNonNull(totals).inclusiveNs += timeNs - chargedUntilNs;
      chargedUntilNs = timeNs;
    }
  }
}
