package dev.tasklight.fuzz;

import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.message.Caller;
import dev.tasklight.comm.internal.message.Channel;
import dev.tasklight.comm.internal.message.IdlePolicy;
import dev.tasklight.comm.internal.message.Message;
import dev.tasklight.comm.internal.message.Messenger;
import dev.tasklight.comm.internal.transport.Transport;
import dev.tasklight.comm.internal.wire.WireReader;
import dev.tasklight.profile.internal.record.Recorder;
import dev.tasklight.profile.internal.record.Source;
import dev.tasklight.trace.MessageKind;
import dev.tasklight.trace.ThreadRole;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A messenger that is sent frames. In an input, each is its tag, its length less 1, and its bytes.
 */
final class FramesTarget implements FuzzTarget {
  private final Caller caller = new Caller(Recorder.off().attach(ThreadRole.USER, "fuzz"));

  @Override
  public List<byte[]> seeds() {
    List<Transport> ends = Transports.inProcess(2);
    Messenger sender = new Messenger(ends.get(0), IdlePolicy.of(1));
    Channel channel = new Channel(0, FramesTarget::readAll);
    sender.setCounting(true);
    ByteArrayOutputStream batches = new ByteArrayOutputStream();
    for (MessageKind kind : MessageKind.values()) {
      sender.openEpoch(caller, channel, kind.code() % 2);
      Message message =
          kind.isWork()
              ? caller.work(kind, channel, Message.NO_EDGE, Source.NONE)
              : caller.control(kind);
      if (kind == MessageKind.CREDIT) { // The messenger reads this one: a repayment on channel 0.
        message.head().writeByte((byte) 0);
        message.head().writeVarint(0);
      }
      message.head().writeVarint(300);
      sender.sendMsg(caller, 1, message);
    }
    sender.flush(caller);
    ends.get(1).poll(new Tap(batches));
    // No real message is both this short and sent in pieces.
    byte[] pieces = {1, 4, 0, 0, 0, 0, 3, 2, 1, 7, 7, 2, 0, 7};
    return List.of(batches.toByteArray(), pieces);
  }

  @Override
  public boolean accepts(byte[] input) {
    List<Transport> ends = Transports.inProcess(2);
    Messenger receiver = new Messenger(ends.get(1), IdlePolicy.of(1));
    Errors errors = new Errors(new ArrayList<>());
    receiver.listen(errors);
    receiver.setCounting(true);
    for (MessageKind kind : MessageKind.values()) {
      if (!kind.isWork() && kind != MessageKind.CREDIT) {
        receiver.register(kind, FramesTarget::readAll);
      }
    }
    Channel channel = new Channel(0, FramesTarget::readAll);
    receiver.openEpoch(caller, channel, 0);
    for (int at = 0; at + 2 < input.length; ) {
      int length = Math.min(1 + (input[at + 1] & 0xFF), input.length - at - 2);
      ends.get(0).trySend(1, input[at] & 0x7F, input, at + 2, length);
      receiver.progress(caller);
      at += 2 + length;
    }
    receiver.openEpoch(caller, channel, 1);
    for (Throwable error : errors.all()) {
      if (!(error instanceof IllegalStateException || error instanceof IllegalArgumentException)) {
        throw new AssertionError("a frame was not refused in words", error);
      }
      FuzzTarget.refusal((RuntimeException) error);
    }
    return errors.all().isEmpty();
  }

  private static void readAll(
      Caller caller, MessageKind kind, int peer, long source, WireReader payload) {
    byte[] bytes = new byte[Math.toIntExact(payload.remaining())];
    payload.readBytes(bytes, 0, bytes.length);
  }

  private record Errors(List<Throwable> all) implements Messenger.Listener {
    @Override
    public void onPeerLost(Caller caller, int peer, String reason) {
      all.add(new AssertionError(reason));
    }

    @Override
    public void onError(Caller caller, String doing, Throwable error) {
      all.add(error);
    }
  }

  private record Tap(ByteArrayOutputStream out) implements Transport.Receiver {
    @Override
    public void onFrame(int peer, int tag, ByteBuffer frame) {
      out.write(tag);
      out.write(frame.remaining() - 1);
      while (frame.hasRemaining()) {
        out.write(frame.get());
      }
    }

    @Override
    public void onPeerLost(int peer, String reason) {
      throw new AssertionError(reason);
    }
  }
}
