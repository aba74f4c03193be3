package dev.tasklight.comm.internal.transport.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MpjGreetingTest {
  private static final Duration BRIEFLY = Duration.ofMillis(50);

  private final CompletableFuture<Object> init = new CompletableFuture<>();

  @Test
  void callersThatAreSilentOrGreetWronglyAreDroppedAndTheDeviceStillGetsIn() throws Exception {
    try (ServerSocket server = listen();
        Socket silent = call(server);
        Socket wrong = call(server);
        Socket device = call(server)) {
      new DataOutputStream(wrong.getOutputStream()).writeUTF("Sending Junk");
      new DataOutputStream(device.getOutputStream()).writeUTF("Sending Info");
      try (Socket taken = MpjGreeting.await(server, init, BRIEFLY, Duration.ofSeconds(60))) {
        assertThat(taken.getPort()).isEqualTo(device.getLocalPort());
      }
      assertThat(silent.getInputStream().read()).isEqualTo(-1);
    }
  }

  @Test
  void theWaitEndsWhenInitFailsOrTheTimeIsUp() throws IOException {
    try (ServerSocket server = listen()) {
      assertThatThrownBy(() -> MpjGreeting.await(server, init, BRIEFLY, BRIEFLY))
          .hasMessageContaining("did not ask for its peers");
      init.completeExceptionally(new IllegalStateException("no device"));
      assertThatThrownBy(() -> MpjGreeting.await(server, init, BRIEFLY, Duration.ofSeconds(60)))
          .hasRootCauseMessage("no device");
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  }

  private static Socket call(ServerSocket server) throws IOException {
    return new Socket(server.getInetAddress(), server.getLocalPort());
  }
}
