package dev.tasklight.profile.internal.lifecycle;

/**
 * What the runtime counts anyway, for the built-in counters. Messages are those that carry work.
 */
public interface RuntimeCounts {
  long readyTasks();

  long waitingTasks();

  long stolenTasks(int worker);

  long bytesQueued(int peer);

  long messagesSent(int peer);

  long messagesReceived(int peer);

  long bytesSent(int peer);

  long bytesReceived(int peer);
}
