package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tasklight.World;
import dev.tasklight.comm.internal.launch.Transports;
import dev.tasklight.comm.internal.transport.Transport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class InProcessJobTest {
  @Test
  void anInterruptFailsARankThatWasStillStarting() {
    AtomicReference<Throwable> seen = new AtomicReference<>();
    World.Main main = world -> seen.set(catchThrowable(world::barrier));
    Options options = Options.read(new String[] {"--threads", "1"});
    List<Transport> transports = List.of(slowToStart());
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> InProcessJob.run(transports, options, main))
        .hasCauseInstanceOf(InterruptedException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(seen.get()).hasMessageContaining("World.inProcess was interrupted");
  }

  /** Holds its rank back for longer than the job takes to see an interrupt. */
  private Transport slowToStart() {
    Transport real = Transports.inProcess(1).get(0);
    AtomicBoolean starting = new AtomicBoolean(true);
    InvocationHandler slow =
        (proxy, method, arguments) -> {
          if (method.getName().equals("name") && starting.getAndSet(false)) {
            Thread.sleep(400);
          }
          return method.invoke(real, arguments);
        };
    Class<?>[] types = {Transport.class};
    return (Transport) Proxy.newProxyInstance(getClass().getClassLoader(), types, slow);
  }
}
