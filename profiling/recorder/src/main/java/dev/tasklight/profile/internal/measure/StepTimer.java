package dev.tasklight.profile.internal.measure;

/** Times one step of the runtime, from when it was got until {@link #end}. */
public interface StepTimer {
  /** For a thread that measures nothing. */
  StepTimer OFF =
      new StepTimer() {
        @Override
        public void end(long bytes) {}

        @Override
        public boolean isOn() {
          return false;
        }
      };

  /** Ends the step, which has handled so many bytes. A step that throws need not be ended. */
  void end(long bytes);

  /** False if the bytes are not wanted, and so need not be worked out. */
  boolean isOn();
}
