package dev.tasklight.profile.internal.services.peers;

import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.control.Courier;
import dev.tasklight.profile.internal.record.BackgroundTimer;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.internal.format.FieldReader;
import dev.tasklight.trace.internal.format.FieldWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Questions and answers between the profilers of a job's ranks. A rank answers on a thread of its
 * own, so that neither a receive handler nor a rank that is itself asking holds an answer up.
 */
public final class Peers {
  private static final long PATIENCE_NS = 60_000_000_000L;
  private static final long POLL_MS = 50;
  private static final String ANSWER = "answer";
  private static final String REFUSAL = "refusal";

  /** Answers a request that was put to this rank. */
  @FunctionalInterface
  public interface Server {
    void answer(Request request, FieldReader in, FieldWriter out) throws IOException;
  }

  private final Recorder recorder;
  private final Server server;
  private final BackgroundTimer answering = new BackgroundTimer("tasklight-answers");
  private final Map<Long, CompletableFuture<FieldReader>> waiting = new ConcurrentHashMap<>();
  private final AtomicLong questions = new AtomicLong();
  private volatile @Nullable Courier courier;
  private volatile boolean closed;

  public Peers(Recorder recorder, Server server) {
    this.recorder = recorder;
    this.server = server;
  }

  public void connect(Courier courier) {
    this.courier = courier;
  }

  public int rank() {
    return recorder.rank().rank();
  }

  public int ranks() {
    return recorder.rank().ranks();
  }

  /** Takes what another rank sent. It never waits. */
  public void receive(int from, byte[] bytes) {
    FieldReader in = new FieldReader(bytes, 0, bytes.length);
    long id = in.unsigned();
    String what = in.text();
    if (what.equals(ANSWER) || what.equals(REFUSAL)) {
      CompletableFuture<FieldReader> asker = waiting.remove(id);
      if (asker != null && what.equals(ANSWER)) {
        asker.complete(in);
      } else if (asker != null) {
        asker.completeExceptionally(new IllegalStateException(in.text()));
      }
    } else {
      Request request = Request.valueOf(what);
      answering.after(0, () -> send(from, request.kind, answer(id, request, in)));
    }
  }

  public FieldReader ask(int rank, Request request, FieldWriter question) {
    return await(rank, post(rank, request, question), System.nanoTime() + PATIENCE_NS);
  }

  /** The answers of all ranks to a request that has no arguments, by rank. */
  public List<FieldReader> askAll(Request request) {
    Map<Integer, FieldWriter> all = new TreeMap<>();
    IntStream.range(0, ranks()).forEach(rank -> all.put(rank, new FieldWriter()));
    return List.copyOf(askEach(request, all).values());
  }

  public Map<Integer, FieldReader> askEach(Request request, Map<Integer, FieldWriter> byRank) {
    Map<Integer, CompletableFuture<FieldReader>> posted = new TreeMap<>();
    byRank.forEach((rank, question) -> posted.put(rank, post(rank, request, question)));
    long deadlineNs = System.nanoTime() + PATIENCE_NS;
    Map<Integer, FieldReader> answers = new TreeMap<>();
    posted.forEach((rank, answer) -> answers.put(rank, await(rank, answer, deadlineNs)));
    return answers;
  }

  public void close() {
    closed = true;
    answering.close();
  }

  public CompletableFuture<FieldReader> post(int rank, Request request, FieldWriter question) {
    if (closed) {
      throw new IllegalStateException("this rank has closed");
    }
    long id = questions.getAndIncrement();
    CompletableFuture<FieldReader> answer = new CompletableFuture<>();
    waiting.put(id, answer);
    if (rank == rank()) {
      receive(rank, answer(id, request, new FieldReader(question.toArray(), 0, question.size())));
    } else {
      send(rank, request.kind, envelope(id, request.name(), question));
    }
    return answer;
  }

  /**
   * Waits even if interrupted, and keeps the interrupt for later. The request may have reset a
   * counter, so dropping its answer would lose counts.
   */
  public FieldReader await(int rank, CompletableFuture<FieldReader> answer, long deadlineNs) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return answer.get(POLL_MS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw new IllegalStateException(
              "rank " + rank + " failed: " + Objects.requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException e) {
          Courier link = courier;
          if (closed || (link != null && link.isBroken()) || System.nanoTime() - deadlineNs > 0) {
            throw new IllegalStateException("rank " + rank + " did not answer", e);
          }
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void send(int rank, MessageKind kind, byte[] bytes) {
    Courier link = courier;
    if (link == null) {
      throw new IllegalStateException("rank " + rank + " cannot be reached yet");
    }
    link.send(rank, kind, bytes);
  }

  private byte[] answer(long id, Request request, FieldReader in) {
    FieldWriter out = new FieldWriter();
    try {
      server.answer(request, in, out);
      return envelope(id, ANSWER, out);
    } catch (IOException | RuntimeException e) {
      return envelope(id, REFUSAL, out.clear().text(ProfileException.reason(e)));
    }
  }

  private static byte[] envelope(long id, String what, FieldWriter body) {
    return new FieldWriter().unsigned(id).text(what).append(body, 0, body.size()).toArray();
  }
}
