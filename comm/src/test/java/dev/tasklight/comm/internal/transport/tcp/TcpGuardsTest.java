package dev.tasklight.comm.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Launch;
import dev.tasklight.comm.internal.transport.Endpoint;
import dev.tasklight.comm.internal.transport.Exchange;
import dev.tasklight.comm.internal.transport.Jobs;
import dev.tasklight.comm.internal.transport.Transport;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rank 0 is real, and the test plays rank 1, or a stranger, on plain loopback sockets. */
class TcpGuardsTest {
  private final List<Socket> sockets = new ArrayList<>();
  private ServerSocket rankOnesPort;
  private BusinessCard rankZero;
  private Endpoint real;

  private void start(int timeoutSeconds) throws IOException {
    rankOnesPort = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    String rankOne =
        new BusinessCard((InetSocketAddress) rankOnesPort.getLocalSocketAddress(), "").toWord();
    Exchange exchange =
        new Exchange() {
          @Override
          public List<String> allGather(String word) throws IOException {
            rankZero = BusinessCard.parse(word);
            return List.of(word, rankOne);
          }

          @Override
          public void finish() {}
        };
    Launch launch =
        Jobs.launch(0, 2, Path.of("unused"), Map.of("TASKLIGHT_TCP_TIMEOUT", "" + timeoutSeconds));
    real = new Endpoint(TcpTransport.open(launch, exchange));
  }

  @AfterEach
  void stop() throws IOException {
    real.transport.abort();
    rankOnesPort.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Test
  void listensOnLoopbackAndConnectsOnlyOnFirstUse() throws IOException {
    start(60);
    assertThat(rankZero.address().getAddress().isLoopbackAddress()).isTrue();
    real.transport.poll(real);
    rankOnesPort.setSoTimeout(100);
    assertThatThrownBy(rankOnesPort::accept).isInstanceOf(SocketTimeoutException.class);
    real.send(1, 0, new byte[1]);
    rankOnesPort.setSoTimeout(60_000);
    sockets.add(rankOnesPort.accept());
  }

  @Test
  void strangersAreDroppedAndTheRealPeerStillGetsIn() throws Exception {
    start(60);
    Socket wrongSecret = call();
    respond(wrongSecret, "a guess");
    wrongSecret.getOutputStream().write(frame(3, 1, 66));
    Socket garbage = call();
    byte[] noise = new byte[5000];
    new Random(1).nextBytes(noise);
    garbage.getOutputStream().write(noise);
    Socket replay = call();
    replay.getOutputStream().write(responseTo(call(), rankZero.secret()));
    for (Socket stranger : List.of(wrongSecret, garbage, replay)) {
      awaitHangUp(stranger);
    }
    Socket oldestIdler = call();
    for (int idler = 0; idler < 70; idler++) {
      read(call(), Handshake.CHALLENGE_BYTES);
    }
    awaitHangUp(oldestIdler);

    joinAsRankOne().getOutputStream().write(frame(4, 1, 42));
    assertThat(real.receive(1).bytes()).containsExactly(42);
    assertThat(real.lost).isEmpty();
  }

  @Test
  void aFrameMayArriveAByteAtATime() throws Exception {
    start(60);
    Socket peer = joinAsRankOne();
    for (byte piece : frame(4, 1, 42)) {
      peer.getOutputStream().write(piece);
      real.transport.poll(real);
    }
    assertThat(real.receive(1).bytes()).containsExactly(42);
  }

  @Test
  void anOversizedFrameIsNotRead() throws Exception {
    start(60);
    joinAsRankOne().getOutputStream().write(frame(4, Transport.MAX_FRAME_BYTES + 1, 0));
    real.pollUntil(() -> !real.lost.isEmpty());
    assertThat(real.lost.get(1)).contains("malformed frame");
  }

  @Test
  void aPeerThatFallsSilentIsNamedAfterGettingHeartbeats() throws Exception {
    start(2);
    Socket peer = joinAsRankOne();
    real.pollUntil(() -> !real.lost.isEmpty());
    assertThat(real.lost.get(1)).contains("silent for 2 s");
    assertThat(ByteBuffer.wrap(peer.getInputStream().readNBytes(4)).getInt()).isEqualTo(128 << 24);
  }

  @Test
  void nothingIsSentToAListenerThatLacksTheSecret() throws Exception {
    start(60);
    real.send(1, 0, new byte[1000]);
    Socket impostor = rankOnesPort.accept();
    sockets.add(impostor);
    rankOnesPort.close();
    Handshake guess = new Handshake(new JobSecret("a guess", new SecureRandom()), 1);
    impostor.getOutputStream().write(guess.challenge());
    read(impostor, Handshake.RESPONSE_BYTES);
    impostor.getOutputStream().write(guess.welcome(0));
    real.pollUntil(() -> !real.lost.isEmpty());
    assertThat(impostor.getInputStream().readAllBytes()).isEmpty();
  }

  @Test
  void aPeerWhoseCrowdedListenerKeepsHangingUpIsDialledUntilItAnswers() throws Exception {
    start(60);
    real.send(1, 4, new byte[] {42});
    for (int dropped = 0; dropped < 10; dropped++) {
      answer().close();
    }
    Socket peer = answer();
    Handshake handshake = new Handshake(new JobSecret(rankZero.secret(), new SecureRandom()), 1);
    peer.getOutputStream().write(handshake.challenge());
    int dialler = handshake.identify(Unpooled.wrappedBuffer(read(peer, Handshake.RESPONSE_BYTES)));
    peer.getOutputStream().write(handshake.welcome(dialler));
    assertThat(read(peer, 5)).isEqualTo(frame(4, 1, 42));
  }

  @Test
  void anErrorOfThisRanksOwnIsThrownAndBlamesNoPeer() throws Exception {
    start(60);
    Socket peer = joinAsRankOne();
    peer.getOutputStream().write(frame(4, 1, 42));
    Error own = new OutOfMemoryError("made up");
    Transport.Receiver failing =
        new Transport.Receiver() {
          @Override
          public void onFrame(int from, int tag, ByteBuffer frame) {
            throw own;
          }

          @Override
          public void onPeerLost(int from, String reason) {
            throw new AssertionError("rank " + from + " was blamed: " + reason);
          }
        };
    assertThatThrownBy(
            () -> {
              while (true) {
                real.transport.poll(failing);
              }
            })
        .isSameAs(own);
    real.send(1, 5, new byte[] {43});
    assertThat(read(peer, 5)).isEqualTo(frame(5, 1, 43));
  }

  @Test
  void anAbortWithUnreadInputStillDeliversWhatTheKernelHadTaken() throws Exception {
    start(60);
    Socket peer = joinAsRankOne();
    byte[] moreThanThePeersWindow = new byte[20_000];
    real.send(1, 4, moreThanThePeersWindow);
    real.flush();
    peer.getOutputStream().write(frame(4, 1, 42));
    real.transport.abort();
    assertThat(peer.getInputStream().readAllBytes().length)
        .isGreaterThanOrEqualTo(Link.HEADER_BYTES + moreThanThePeersWindow.length);
  }

  /** Takes rank 0's next call to rank 1, while rank 0 polls. */
  private Socket answer() throws Exception {
    FutureTask<Socket> call = new FutureTask<>(rankOnesPort::accept);
    new Thread(call).start();
    real.pollUntil(() -> call.isDone() || !real.lost.isEmpty());
    assertThat(real.lost).isEmpty();
    sockets.add(call.get());
    return call.get();
  }

  private Socket call() throws IOException {
    Socket socket = new Socket();
    socket.setReceiveBufferSize(2048);
    socket.connect(rankZero.address());
    socket.setTcpNoDelay(true);
    sockets.add(socket);
    return socket;
  }

  private Socket joinAsRankOne() throws Exception {
    Socket socket = call();
    respond(socket, rankZero.secret());
    assertThat(read(socket, Handshake.WELCOME_BYTES)).hasSize(Handshake.WELCOME_BYTES);
    return socket;
  }

  private void respond(Socket socket, String secret) throws Exception {
    socket.getOutputStream().write(responseTo(socket, secret));
  }

  private byte[] responseTo(Socket socket, String secret) throws Exception {
    byte[] challenge = read(socket, Handshake.CHALLENGE_BYTES);
    return new Handshake(new JobSecret(secret, new SecureRandom()), 1)
        .respondTo(Unpooled.wrappedBuffer(challenge), 0);
  }

  /** A stranger gets at most the challenge. */
  private void awaitHangUp(Socket socket) throws Exception {
    assertThat(read(socket, 1000).length).isLessThanOrEqualTo(Handshake.CHALLENGE_BYTES);
  }

  /** Reads that many bytes, or to the end of the connection, while rank 0 polls. */
  private byte[] read(Socket socket, int count) throws Exception {
    CompletableFuture<byte[]> bytes =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                return socket.getInputStream().readNBytes(count);
              } catch (IOException reset) {
                return new byte[0];
              }
            });
    real.pollUntil(bytes::isDone);
    return bytes.get();
  }

  private static byte[] frame(int tag, int claimedLength, int onlyByte) {
    return ByteBuffer.allocate(5).putInt(tag << 24 | claimedLength).put((byte) onlyByte).array();
  }
}
