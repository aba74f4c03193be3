package dev.tasklight.comm.internal.transport.tcp;

import dev.tasklight.comm.internal.transport.TransportException;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.AbstractEventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * An event loop that belongs to whichever thread is calling the transport. Netty's own
 * ManualIoEventLoop is tied to one thread for life, and a hand-off to it would multiply the
 * latency. This one has no timers.
 */
final class CallerDrivenLoop extends AbstractEventExecutor implements IoEventLoop {
  private static final IoHandlerContext NEVER_BLOCK =
      new IoHandlerContext() {
        @Override
        public boolean canBlock() {
          return false;
        }

        @Override
        public long delayNanos(long nowNs) {
          return 0;
        }

        @Override
        public long deadlineNanos() {
          return -1;
        }
      };

  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final Promise<Boolean> termination = newPromise();
  private final IoHandler selector = NioIoHandler.newFactory().newHandler(this);
  private @Nullable Throwable escaped;

  CallerDrivenLoop() {
    selector.initialize();
  }

  /** Serves the sockets that are ready. */
  void runNow() {
    selector.run(NEVER_BLOCK);
    runTasks();
    if (escaped != null) {
      Throwable error = escaped;
      escaped = null;
      if (error instanceof Error fatal) {
        throw fatal;
      }
      throw new TransportException("serving a connection threw " + error, error);
    }
  }

  /** Makes {@link #runNow} throw, which a handler cannot: Netty catches everything. */
  void escape(Throwable error) {
    if (escaped == null) {
      escaped = error;
    }
  }

  private void runTasks() {
    for (Runnable task; (task = tasks.poll()) != null; ) {
      task.run();
    }
  }

  @Override
  public boolean inEventLoop(Thread thread) {
    return true;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public IoEventLoop next() {
    return this;
  }

  @Override
  public IoEventLoop parent() {
    return this;
  }

  @Override
  public Future<IoRegistration> register(IoHandle handle) {
    try {
      return newSucceededFuture(selector.register(handle));
    } catch (Exception e) {
      return newFailedFuture(e);
    }
  }

  @Override
  @SuppressWarnings("deprecation") // Deprecated for groups, yet how a channel joins a loop.
  public ChannelFuture register(Channel channel) {
    return register(new DefaultChannelPromise(channel, this));
  }

  @Override
  @SuppressWarnings("deprecation")
  public ChannelFuture register(ChannelPromise promise) {
    return register(promise.channel(), promise);
  }

  @Override
  @SuppressWarnings("deprecation")
  public ChannelFuture register(Channel channel, ChannelPromise promise) {
    channel.unsafe().register(this, promise);
    return promise;
  }

  @Override
  public boolean isCompatible(Class<? extends IoHandle> type) {
    return selector.isCompatible(type);
  }

  @Override
  public boolean isIoType(Class<? extends IoHandler> type) {
    return type.isInstance(selector);
  }

  /** Closes every channel, at once. */
  @Override
  @SuppressWarnings("deprecation")
  public void shutdown() {
    if (termination.trySuccess(true)) {
      selector.prepareToDestroy();
      runTasks();
      selector.destroy();
    }
  }

  @Override
  public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
    shutdown();
    return termination;
  }

  @Override
  public Future<?> terminationFuture() {
    return termination;
  }

  @Override
  public boolean isShuttingDown() {
    return isTerminated();
  }

  @Override
  public boolean isShutdown() {
    return isTerminated();
  }

  @Override
  public boolean isTerminated() {
    return termination.isDone();
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) {
    return isTerminated();
  }
}
