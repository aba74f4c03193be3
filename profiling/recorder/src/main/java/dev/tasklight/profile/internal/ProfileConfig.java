package dev.tasklight.profile.internal;

import java.util.Optional;

/** The parsed profile string. */
public final class ProfileConfig {
  private final String text;

  private ProfileConfig(String text) {
    this.text = text;
  }

  public static ProfileConfig parse(String text) {
    return new ProfileConfig(text);
  }

  public boolean isOff() {
    return text.equals("off");
  }

  public Optional<String> help() {
    return Optional.empty();
  }
}
