package dev.tasklight.comm.internal.message;

import static java.util.concurrent.CompletableFuture.runAsync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.transport.local.LocalTransport;
import dev.tasklight.comm.internal.wire.WireWriter;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two messengers that the test steps by hand. */
class MessengerTest {
  private final List<Transport> transports = LocalTransport.connect(2);
  private final Messenger sender = new Messenger(transports.get(0), IdlePolicy.of(1));
  private final Messenger receiver = new Messenger(transports.get(1), IdlePolicy.of(1));
  private final Caller caller = newCaller();
  private final List<Long> receivedSizes = new ArrayList<>();
  private final List<Throwable> errors = new ArrayList<>();
  private final Channel outgoing = new Channel(0, (c, kind, peer, source, in) -> {});
  private final Channel incoming =
      new Channel(0, (c, kind, peer, source, in) -> receivedSizes.add(in.remaining()));

  @BeforeEach
  void openSender() {
    sender.openEpoch(caller, outgoing, 0);
  }

  @Test
  void smallMessagesShareAFrameAndStaySeparate() {
    receiver.openEpoch(caller, incoming, 0);
    IntStream.of(3, 0, 5).forEach(bytes -> send(caller, bytes));
    sender.flush(caller);
    assertThat(receiver.progress(caller)).isEqualTo(1);
    assertThat(receivedSizes).containsExactly(3L, 0L, 5L);
  }

  @Test
  void aMessageCountsAsReceivedOnlyAfterItsHandlerHasRun() {
    List<Channel> self = new ArrayList<>();
    List<Long> countsInHandler = new ArrayList<>();
    self.add(
        new Channel(0, (c, kind, peer, source, in) -> countsInHandler.add(self.get(0).received())));
    send(caller, 1);
    step();
    receiver.openEpoch(caller, self.get(0), 0);
    send(caller, 1);
    step();
    assertThat(countsInHandler).as("of a parked message, then of another").containsExactly(0L, 1L);
    assertThat(self.get(0).received()).isEqualTo(2);
  }

  @Test
  void aSmallMessageOvertakesALargeOneWhichCountsOnlyOnceWhole() {
    receiver.openEpoch(caller, incoming, 0);
    send(caller, 20 << 20);
    step();
    assertThat(incoming.received()).isZero();
    send(caller, 8);
    while (incoming.received() < outgoing.sent()) {
      step();
    }
    assertThat(receivedSizes).containsExactly(8L, 20L << 20);
  }

  @Test
  void aMessageThatArrivesBeforeItsGraphOrItsEpochHasStartedIsDeliveredWhenThatDoes() {
    send(caller, 1);
    sender.openEpoch(caller, outgoing, 1);
    send(caller, 2);
    assertThat(step()).isPositive();
    assertThat(receivedSizes).isEmpty();

    receiver.openEpoch(caller, incoming, 0);
    assertThat(receivedSizes).containsExactly(1L);
    receiver.openEpoch(caller, incoming, 1);
    assertThat(receivedSizes).containsExactly(1L, 2L);
    assertThat(incoming.received()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"1000,30000", "500000,100"})
  void theBytesQueuedForAPeerThatDoesNotListenAreBounded(int bytes, int count)
      throws InterruptedException {
    receiver.openEpoch(caller, incoming, 0);
    Thread flood =
        new Thread(
            () -> {
              Caller own = newCaller();
              IntStream.range(0, count).forEach(i -> send(own, bytes));
            });
    flood.start();
    while (flood.isAlive() && flood.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(1);
    }
    assertThat(sender.queuedBytes(1)).isBetween(1L, 10L << 20);

    while (receivedSizes.size() < count) {
      step();
    }
    flood.join();
  }

  @Test
  void largeMessagesKeepTheirBytesWhileQueuedOrParkedThoughArraysAreReused() {
    List<byte[]> received = new ArrayList<>();
    Channel late =
        new Channel(
            0,
            (c, kind, peer, source, in) -> {
              byte[] bytes = new byte[(int) in.remaining()];
              in.readBytes(bytes, 0, bytes.length);
              received.add(bytes);
            });
    List<byte[]> sent = new ArrayList<>();
    WireWriter body = new WireWriter(sender.pool());
    for (int i = 0; i < 12; i++) {
      byte[] bytes = new byte[300_000];
      new Random(i).nextBytes(bytes);
      sent.add(bytes);
      body.reset();
      body.writeBytes(bytes, 0, bytes.length);
      send(caller, body);
      while (i % 3 == 2 && step() > 0) {
        assertThat(received).isEmpty();
      }
    }
    receiver.openEpoch(caller, late, 0);
    assertThat(received).containsExactlyElementsOf(sent);
  }

  @Test
  void aPeerCanStillBeReachedAfterTheTransportHasThrown() {
    Messenger flaky = throwingOnceIn("trySend");
    receiver.openEpoch(caller, incoming, 0);
    flaky.sendMsg(
        caller, 1, caller.work(MessageKind.VALUE, outgoing, Message.NO_EDGE, Source.NONE));
    flaky.progress(caller);
    flaky.progress(caller);
    receiver.progress(caller);
    assertThat(errors).hasSize(1);
    assertThat(receivedSizes).containsExactly(0L);
  }

  @Test
  void aTransportThatThrowsWhileItsRankDrainsIsReportedAndTheRankGoesOnClosing() {
    Messenger flaky = throwingOnceIn("hasPendingSends");
    assertThat(flaky.isDrained(caller)).isFalse();
    assertThat(errors).singleElement().extracting(Throwable::getMessage).isEqualTo("planted");
    assertThat(flaky.isDrained(caller)).isTrue();
  }

  @Test
  void aThreadCanSendWhileAnotherIsInTheTransportAndThatOneTakesItsMessageAlong() {
    AtomicReference<Messenger> slow = new AtomicReference<>();
    Runnable sendOne =
        () -> {
          Caller own = newCaller();
          Message message = own.work(MessageKind.VALUE, outgoing, Message.NO_EDGE, Source.NONE);
          slow.get().sendMsg(own, 1, message);
          slow.get().flush(own);
        };
    slow.set(
        interruptedOnceIn(
            "trySend", () -> runAsync(sendOne).orTimeout(20, TimeUnit.SECONDS).join()));
    receiver.openEpoch(caller, incoming, 0);
    sendOne.run();
    receiver.progress(caller);
    assertThat(errors).isEmpty();
    assertThat(receivedSizes).containsExactly(0L, 0L);
  }

  private Messenger throwingOnceIn(String call) {
    return interruptedOnceIn(
        call,
        () -> {
          throw new InternalError("planted");
        });
  }

  private Messenger interruptedOnceIn(String call, Runnable action) {
    AtomicBoolean broken = new AtomicBoolean(true);
    Transport real = transports.get(0);
    InvocationHandler failOnce =
        (proxy, method, arguments) -> {
          if (method.getName().equals(call) && broken.getAndSet(false)) {
            action.run();
          }
          return method.invoke(real, arguments);
        };
    Class<?>[] types = {Transport.class};
    Messenger flaky =
        new Messenger(
            (Transport) Proxy.newProxyInstance(getClass().getClassLoader(), types, failOnce),
            IdlePolicy.of(1));
    flaky.listen(
        new Messenger.Listener() {
          @Override
          public void onPeerLost(Caller by, int peer, String reason) {}

          @Override
          public void onError(Caller by, String doing, Throwable error) {
            errors.add(error);
          }
        });
    return flaky;
  }

  private void send(Caller from, int bytes) {
    WireWriter body = new WireWriter();
    body.writeBytes(new byte[bytes], 0, bytes);
    send(from, body);
  }

  private void send(Caller from, WireWriter body) {
    sender.sendMsg(
        from, 1, from.work(MessageKind.VALUE, outgoing, Message.NO_EDGE, Source.NONE).body(body));
  }

  private int step() {
    sender.progress(caller);
    return receiver.progress(caller);
  }

  static Caller newCaller() {
    return new Caller(Recorder.off().attach(ThreadRole.USER, "test"));
  }
}
