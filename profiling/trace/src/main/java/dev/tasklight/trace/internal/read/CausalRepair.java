package dev.tasklight.trace.internal.read;

import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.TraceVisitor;
import dev.tasklight.trace.TracedEdge;
import dev.tasklight.trace.TracedThread;
import dev.tasklight.trace.Window;
import dev.tasklight.trace.internal.clock.ClockMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A fitted clock is a little wrong, so a message can seem to arrive before it left. This raises the
 * receiver's {@link ClockMap} at such places (a "lift") until no receive precedes its send, in one
 * pass.
 *
 * <p>Each clock's events are read in that clock's order. A clock stops at a receive until the
 * matching send has been passed, whose time is then final, since a lift only moves what comes after
 * it. Memory grows with the messages in flight, not with the trace.
 */
final class CausalRepair {
  /** A lift overshoots, so that a burst of equally early receives needs only one. */
  private static final long MARGIN_NS = 500;

  /** How far the others run ahead of a stopped clock before its send is taken to be lost. */
  private static final long MIN_PATIENCE_NS = 100_000_000;

  private record Message(int from, int to, long sequence) {}

  /** A send's own clock and its time there. It is mapped late, in case that instant is lifted. */
  private record Send(Clock clock, long rawNs) {}

  private final Map<Integer, Clock> clockOfRank = new HashMap<>();
  private final Map<Message, Send> inFlight = new HashMap<>();
  private final Comparator<Clock> byTime =
      Comparator.<Clock>comparingLong(clock -> clock.dueNs).thenComparingInt(clock -> clock.index);
  private final TreeSet<Clock> running = new TreeSet<>(byTime);
  private final TreeSet<Clock> stopped = new TreeSet<>(byTime);
  private final long patienceNs;

  private CausalRepair(List<ClockDomain> domains) {
    long errorNs = domains.stream().mapToLong(d -> d.fit.uncertaintyNs()).max().orElse(0);
    patienceNs = MIN_PATIENCE_NS + 4 * Math.min(errorNs, StreamCursor.MAX_TIME_NS);
  }

  static void run(List<ClockDomain> domains, ChunkLoader loader) throws IOException {
    CausalRepair repair = new CausalRepair(domains);
    for (int i = 0; i < domains.size(); i++) {
      repair.add(i, domains.get(i), loader);
    }
    repair.run();
  }

  private void add(int index, ClockDomain domain, ChunkLoader loader) throws IOException {
    List<StreamCursor.Plan> plans = new ArrayList<>();
    for (RankData rank : domain.ranks) {
      plans.addAll(new RankView(rank, ClockMap.identity(), 0).plans(Window.ALL, chunk -> true));
    }
    Clock clock = new Clock(index, domain.map, new EventMerge(plans, loader));
    domain.ranks.forEach(rank -> clockOfRank.put(rank.rank, clock));
    clock.resume();
  }

  private void run() throws IOException {
    while (!running.isEmpty() || !stopped.isEmpty()) {
      if (running.isEmpty()
          || (!stopped.isEmpty() && running.first().dueNs - stopped.first().dueNs > patienceNs)) {
        endOfWaitChain(stopped.first()).stopWaiting();
      } else {
        Objects.requireNonNull(running.pollFirst()).runToNextMessage();
      }
    }
  }

  /** Follows who waits for whom, to a clock whose sender is not itself held up, or to a cycle. */
  private Clock endOfWaitChain(Clock start) {
    Set<Clock> seen = new HashSet<>();
    Clock clock = start;
    while (seen.add(clock)) {
      Clock sender = clockOfRank.get(Objects.requireNonNull(clock.awaited).from());
      if (sender == null || sender.awaited == null) {
        break;
      }
      clock = sender;
    }
    return clock;
  }

  /** The events of one clock, in its own time. */
  private final class Clock implements TraceVisitor {
    private final int index;
    private final ClockMap map;
    private final EventMerge events;
    private long dueNs;
    private @Nullable Message awaited;
    private long awaitedAtNs;
    private boolean sawMessage;

    Clock(int index, ClockMap map, EventMerge events) {
      this.index = index;
      this.map = map;
      this.events = events;
    }

    @Override
    public void messageSent(
        TracedThread thread,
        long timeNs,
        MessageKind kind,
        int peer,
        long sequence,
        long bytes,
        @Nullable TracedEdge edge,
        long cause) {
      Clock receiver = clockOfRank.get(peer);
      if (receiver == null || receiver == this) {
        return;
      }
      sawMessage = true;
      Message message = new Message(thread.rank(), peer, sequence);
      Send send = new Send(this, timeNs);
      if (message.equals(receiver.awaited)) {
        receiver.receive(receiver.awaitedAtNs, send);
        receiver.stopWaiting();
      } else if (receiver.awaited != null || receiver.events.hasNext()) {
        inFlight.put(message, send);
      }
    }

    @Override
    public void messageReceived(
        TracedThread thread,
        long timeNs,
        MessageKind kind,
        int peer,
        long sequence,
        long bytes,
        boolean sendRecorded) {
      Clock sender = clockOfRank.get(peer);
      if (!sendRecorded || sender == null || sender == this) {
        return;
      }
      sawMessage = true;
      Message message = new Message(peer, thread.rank(), sequence);
      Send send = inFlight.remove(message);
      if (send != null) {
        receive(timeNs, send);
      } else if (sender.awaited != null || sender.events.hasNext()) {
        awaited = message;
        awaitedAtNs = timeNs;
      }
    }

    void runToNextMessage() throws IOException {
      sawMessage = false;
      while (!sawMessage && events.hasNext()) {
        events.step(this);
      }
      if (awaited == null) {
        resume();
      } else {
        dueNs = map.map(awaitedAtNs);
        stopped.add(this);
      }
    }

    void stopWaiting() {
      stopped.remove(this);
      awaited = null;
      resume();
    }

    void resume() {
      if (events.hasNext()) {
        dueNs = map.map(events.nextNs());
        running.add(this);
      }
    }

    private void receive(long rawNs, Send send) {
      long sentNs = send.clock().map.map(send.rawNs());
      if (map.map(rawNs) < sentNs) {
        map.lift(rawNs, sentNs + MARGIN_NS);
      }
    }
  }
}
