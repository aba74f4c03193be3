package dev.tasklight.analysis.internal.graph;

import dev.tasklight.analysis.internal.model.TaskRef;
import dev.tasklight.analysis.internal.store.ByteStrings;
import dev.tasklight.analysis.internal.store.Scratch;
import dev.tasklight.analysis.internal.store.SourceTable;
import dev.tasklight.analysis.internal.window.Selection;
import dev.tasklight.trace.Ending;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.Trace;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedRank;
import dev.tasklight.trace.TracedTemplate;
import dev.tasklight.trace.TracedThread;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What ran in a window, and what each task waited for.
 *
 * <p>Nodes are numbered from 0 in the order in which they began, and every input of a node has a
 * lower number. What the window, a pause, a filter or a crash left out is simply not there, and the
 * node that needed it {@link #hasLostInput}. {@link Dependencies} reduces all this to pairs of
 * tasks.
 */
public final class ExecutedGraph implements Closeable {
  /** No node. */
  public static final long NONE = -1;

  /** The position of an input that only held its node back: a gate, a limit or a count. */
  public static final int ORDER_ONLY = -1;

  /** The position of the seed or message that invoked a task. */
  public static final int INVOCATION = -2;

  public final CreditWaits creditWaits = new CreditWaits();

  final Nodes nodes;
  final SourceTable bySource;
  final ByteStrings keys;

  /** For each template, its tasks on each rank. */
  final long[][] tasksOfTemplate;

  final long[] tasksOfThread;
  final TracedThread[] threads;
  final int[] graphOfTemplate;
  long firstBeginNs;
  long taskNs;
  long dependencyCount;

  /** The last task to end, or the wait of an asynchronous one if a worker took that up later. */
  long lastWork = NONE;

  long lastEndNs;

  boolean paused;
  boolean anyFailure;

  /** Whether any task is not whole, or any node has lost an input. */
  boolean anyLoss;

  private final Map<String, Integer> graphNumbers = new HashMap<>();
  private final List<String> graphNames = new ArrayList<>();
  private final Selection selection;
  private final Scratch scratch;
  private final TracedTemplate[] templates;
  private final List<TracedEdge> edges;
  private final Labels labels;

  private ExecutedGraph(Selection selection, Scratch scratch) {
    this.selection = selection;
    this.scratch = scratch;
    nodes = new Nodes(selection.trace(), scratch);
    bySource = new SourceTable(scratch);
    keys = new ByteStrings(scratch);
    threads = selection.trace().threads().toArray(TracedThread[]::new);
    templates = selection.trace().templates().toArray(TracedTemplate[]::new);
    graphOfTemplate = Arrays.stream(templates).mapToInt(t -> numberGraph(t.graph())).toArray();
    edges = selection.trace().edges();
    labels = new Labels(selection.trace());
    tasksOfTemplate = new long[templates.length][selection.trace().ranks().size()];
    tasksOfThread = new long[threads.length];
  }

  public static ExecutedGraph read(Selection selection) throws IOException {
    return read(selection, new Scratch());
  }

  /** Builds the graph in one read, which other visitors may share. The graph owns the scratch. */
  public static ExecutedGraph read(Selection selection, Scratch scratch, TraceVisitor... others)
      throws IOException {
    ExecutedGraph graph = new ExecutedGraph(selection, scratch);
    TraceVisitor[] visitors = Arrays.copyOf(others, others.length + 1);
    visitors[others.length] = new GraphBuilder(graph);
    try {
      selection.read(visitors);
    } catch (IOException | RuntimeException e) {
      graph.close();
      throw e;
    }
    return graph;
  }

  public Selection selection() {
    return selection;
  }

  public Trace trace() {
    return selection.trace();
  }

  public Labels labels() {
    return labels;
  }

  /** Where an analysis can keep a column of its own. */
  public Scratch scratch() {
    return scratch;
  }

  public long size() {
    return nodes.count();
  }

  /** Gives the tasks in the order in which they began. */
  public void forEachTask(LongConsumer action) {
    for (long node = 0; node < size(); node++) {
      if (isTask(node)) {
        action.accept(node);
      }
    }
  }

  /** Gives all nodes in order, a batch at a time, with the columns that are asked for. */
  public void forEachBatch(Consumer<NodeBatch> action, NodeBatch.Column... columns) {
    NodeBatch batch = new NodeBatch(this, columns);
    while (batch.next()) {
      action.accept(batch);
    }
  }

  /** Gives the nodes of one kind other than tasks, in order. It does not look at the tasks. */
  public void forEach(NodeKind kind, LongConsumer action) {
    for (long i = 0; i < nodes.others.size(); i++) {
      long node = nodes.others.get(i);
      if (kind(node) == kind) {
        action.accept(node);
      }
    }
  }

  public long taskCount(TracedTemplate template) {
    return Arrays.stream(tasksOfTemplate[template.index()]).sum();
  }

  public long taskCount(TracedTemplate template, int rank) {
    return tasksOfTemplate[template.index()][rank];
  }

  public long taskCount(TracedThread thread) {
    return tasksOfThread[thread.index()];
  }

  /** The durations of all tasks, added up. */
  public long taskNs() {
    return taskNs;
  }

  /** How many {@link Dependencies} there are. */
  public long dependencyCount() {
    return dependencyCount;
  }

  /** When the first task began, or 0 if there is none. */
  public long startNs() {
    return firstBeginNs;
  }

  /** From the first task's begin to the last task's end. */
  public long wallNs() {
    return lastWork == NONE ? 0 : lastEndNs - firstBeginNs;
  }

  public boolean hasTasks() {
    return lastWork != NONE;
  }

  /** Whether any task's body threw. */
  public boolean hasFailedTask() {
    return anyFailure;
  }

  /** Whether any input is {@link #ORDER_ONLY}. */
  public boolean hasOrderOnlyInput() {
    return nodes.anyOrderOnly;
  }

  /** Whether recording was ever off in the window. */
  public boolean wasPaused() {
    return paused;
  }

  /** Whether the graph is all that ran. If it is not, what is drawn from it is only a bound. */
  public boolean isComplete() {
    return !anyLoss && !hasHoles();
  }

  /** Whether events may be absent from within the window, and not only beyond its edges. */
  public boolean hasHoles() {
    return paused
        || !selection.trace().damage().isEmpty()
        || Arrays.stream(templates).anyMatch(TracedTemplate::excluded)
        || selection.ranks().stream()
            .anyMatch(rank -> rank.state() != TracedRank.State.COMPLETE || !rank.gaps().isEmpty());
  }

  /** The node that a rank's events call {@code source}, or {@link #NONE}. */
  public long find(int rank, long source) {
    return bySource.get(rank, source) - 1;
  }

  /** The node of a work message, or {@link #NONE}. */
  public long findMessage(int from, int to, long sequence) {
    return bySource.getMessage(from, to, sequence) - 1;
  }

  // Any node.

  public NodeKind kind(long node) {
    return nodes.kind(node);
  }

  public boolean isTask(long node) {
    return Nodes.isTaskIn(nodes.metas.get(node));
  }

  public long beginNs(long node) {
    return nodes.begins.get(node);
  }

  public long endNs(long node) {
    return nodes.ends.get(node);
  }

  public long durationNs(long node) {
    return endNs(node) - beginNs(node);
  }

  /** Where it happened. For a message that is its sender, unless only its receive is here. */
  public TracedThread thread(long node) {
    return threads[nodes.thread(node)];
  }

  public int rank(long node) {
    return thread(node).rank();
  }

  /** False for a task that began before the window, and for a message whose send is not here. */
  public boolean hasBegin(long node) {
    return !nodes.has(node, Nodes.NO_BEGIN);
  }

  /** False for a task that was clipped or cut off, and for a message whose receive is not here. */
  public boolean hasEnd(long node) {
    return !nodes.has(node, Nodes.NO_END);
  }

  public boolean isWhole(long node) {
    return !nodes.has(node, Nodes.NO_BEGIN | Nodes.NO_END);
  }

  /**
   * Whether the time from its last input until it began went to routing that input, and not to a
   * queue: it is a fold, or a task whose own worker made that input and did nothing else since.
   */
  public boolean followsRouting(long node) {
    return kind(node) == NodeKind.FOLD || (isTask(node) && nodes.wasHandedOn(node, readyNs(node)));
  }

  /** Whether something that it waited for is not in the graph. */
  public boolean hasLostInput(long node) {
    return nodes.has(node, Nodes.LOST_INPUT);
  }

  /** A node's inputs are numbered from here up to, but without, {@link #inputsEnd}. */
  public long firstInput(long node) {
    return nodes.firstInput(node);
  }

  public long inputsEnd(long node) {
    return nodes.inputsEnd(node);
  }

  public long inputNode(long input) {
    return nodes.nodeIn(nodes.inputs.get(input));
  }

  /** A place in {@link TracedTemplate#inputs}, {@link #ORDER_ONLY} or {@link #INVOCATION}. */
  public int inputPosition(long input) {
    return nodes.positionIn(nodes.inputs.get(input));
  }

  /** When its last input was there. If no input is known, when it began. */
  public long readyNs(long node) {
    long last = lastInput(node, true);
    return last == NONE ? beginNs(node) : Math.min(endNs(last), beginNs(node));
  }

  /**
   * The input that came last, or {@link #NONE}. Without gates, {@link #ORDER_ONLY} ones are left
   * out.
   */
  public long lastInput(long node, boolean withGates) {
    long last = NONE;
    for (long input = firstInput(node), end = inputsEnd(node); input < end; input++) {
      long source = inputNode(input);
      if ((withGates || inputPosition(input) != ORDER_ONLY)
          && (last == NONE || endNs(source) > endNs(last))) {
        last = source;
      }
    }
    return last;
  }

  // Tasks.

  /** A task itself, or the task that an await belongs to. For any other node, {@link #NONE}. */
  public long taskOf(long node) {
    if (kind(node) == NodeKind.AWAIT) {
      return nodes.data.get(node);
    }
    return isTask(node) ? node : NONE;
  }

  /** The template of a task, or the one that a seed or a pull is for. */
  public TracedTemplate template(long task) {
    return templates[nodes.label(task)];
  }

  public Map<String, Object> key(long task) {
    byte[] encoded = keys.get(nodes.data.get(task));
    return template(task).decodeKey(encoded, encoded.length);
  }

  public int keyBytes(long task) {
    return keys.length(nodes.data.get(task));
  }

  /** The bytes that {@link #key} decodes. */
  public byte[] encodedKey(long task) {
    return keys.get(nodes.data.get(task));
  }

  /** The task as a report names it. */
  public TaskRef describe(long task) {
    return new TaskRef(
        labels.of(template(task)), key(task), rank(task), beginNs(task), durationNs(task));
  }

  public long priority(long task) {
    return nodes.extra(task);
  }

  public Ending ending(long task) {
    if (nodes.has(task, Nodes.CUT_OFF)) {
      return Ending.CUT_OFF;
    }
    if (nodes.has(task, Nodes.FAILED)) {
      return Ending.FAILED;
    }
    return hasEnd(task) ? Ending.NORMAL : Ending.CLIPPED;
  }

  // Messages.

  public int fromRank(long message) {
    return (int) (nodes.extra(message) >>> 44);
  }

  public int toRank(long message) {
    return (int) (nodes.extra(message) >>> 24) & ((1 << 20) - 1);
  }

  /** The thread that received a message which {@link #hasEnd}. */
  public TracedThread receiver(long message) {
    return threads[(int) nodes.extra(message) & Nodes.RECEIVER_MASK];
  }

  public long bytes(long message) {
    return nodes.data.get(message);
  }

  public MessageKind messageKind(long message) {
    return MessageKind.ofCode(nodes.label(message) & ((1 << Nodes.MESSAGE_KIND_BITS) - 1));
  }

  public @Nullable TracedEdge edge(long message) {
    int label = nodes.label(message) >>> Nodes.MESSAGE_KIND_BITS;
    return label == 0 ? null : edges.get(label - 1);
  }

  // Seeds and epochs.

  /** How long flow control had held up the seeding thread since its last fence. */
  public long heldUpNs(long seed) {
    return nodes.data.get(seed);
  }

  public int graphCount() {
    return graphNames.size();
  }

  /** The number, under {@link #graphCount}, of the user's graph that a task or a barrier is in. */
  public int graphOf(long node) {
    return isTask(node) ? graphOfTemplate[nodes.label(node)] : nodes.label(node);
  }

  public String graphName(int graph) {
    return graphNames.get(graph);
  }

  /** Graphs are numbered from 0, in the order in which their names are first seen. */
  int numberGraph(String name) {
    int number = graphNumbers.computeIfAbsent(name, fresh -> graphNames.size());
    if (number == graphNames.size()) {
      graphNames.add(name);
    }
    return number;
  }

  public long epoch(long barrier) {
    return nodes.data.get(barrier);
  }

  @Override
  public void close() throws IOException {
    scratch.close();
  }
}
