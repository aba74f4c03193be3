package dev.tasklight.profile.internal.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramNameTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.example.Paths 30",
        "lib/Paths.jar 30",
        "jdk.compiler/com.sun.tools.javac.launcher.Main examples/Paths.java 30"
      })
  void aProgramIsNamedAfterItsClassJarOrSourceFile(String command) {
    String own = System.setProperty("sun.java.command", command);
    try {
      assertThat(ThisProcess.programName()).isEqualTo("Paths");
    } finally {
      System.setProperty("sun.java.command", own);
    }
  }
}
