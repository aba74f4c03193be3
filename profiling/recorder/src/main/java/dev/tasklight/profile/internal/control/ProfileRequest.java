package dev.tasklight.profile.internal.control;

import dev.tasklight.profile.internal.config.ProfileConfig;
import dev.tasklight.profile.internal.config.ProfileException;
import dev.tasklight.profile.internal.config.TraceOptions;
import java.util.Optional;

/**
 * What a launcher needs to know of a profile string.
 *
 * @param help the text to print, if the string asks for it
 * @param traceDirectory present if a trace is written: its {@code dir=}, or empty for the default
 */
public record ProfileRequest(Optional<String> help, Optional<String> traceDirectory) {
  /** Throws {@link IllegalArgumentException} with the position and the cause of a mistake. */
  public static ProfileRequest parse(String text) {
    try {
      ProfileConfig config = ProfileConfig.parse(text);
      return new ProfileRequest(
          config.help(), Optional.ofNullable(config.trace()).map(TraceOptions::dir));
    } catch (ProfileException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }
}
