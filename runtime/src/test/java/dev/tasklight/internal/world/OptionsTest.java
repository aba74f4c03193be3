package dev.tasklight.internal.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.internal.diagnose.Watchdog;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OptionsTest {
  private static Options read(
      String line, Map<String, String> properties, Map<String, String> environment) {
    return Options.read(
        line.isEmpty() ? new String[0] : line.split(" "), properties::get, environment::get);
  }

  @Test
  void takesItsThreeOptionsAndLeavesTheRest() {
    Options options =
        read(
            "--n 5 --profile file --threads 3 --transport=tcp --threadsafe -- --threads 9",
            Map.of(),
            Map.of());
    assertThat(options.profile()).isEmpty();
    assertThat(options.threads()).hasValue(3);
    assertThat(options.transport()).isEqualTo("tcp");
    assertThat(options.args())
        .containsExactly("--n", "5", "file", "--threadsafe", "--threads", "9");
  }

  @Test
  void aProfileStringAfterASpaceIsRefusedUnlessItIsMarkedAsThePrograms() {
    assertThatThrownBy(() -> read("--profile trace(dir=a)", Map.of(), Map.of()))
        .hasMessageContaining("write --profile=trace(dir=a)");
    assertThat(read("--profile -- report", Map.of(), Map.of()).args()).containsExactly("report");
    assertThat(read("--profile trace.txt", Map.of(), Map.of()).args()).containsExactly("trace.txt");
  }

  @Test
  void anArgumentBeatsAPropertyWhichBeatsTheEnvironment() {
    Map<String, String> property = Map.of("tasklight.profile", "property");
    Map<String, String> environment = Map.of("TASKLIGHT_PROFILE", "environment");
    assertThat(read("--profile=trace(dir=a)", property, environment).profile())
        .isEqualTo("trace(dir=a)");
    assertThat(read("", property, environment).profile()).isEqualTo("property");
    assertThat(read("", Map.of(), environment).profile()).isEqualTo("environment");
    assertThat(read("", Map.of(), Map.of("TASKLIGHT_PROFILE", "")).profile()).isEqualTo("off");
  }

  @Test
  void theWatchdogTakesAFractionOfAUnit() {
    assertThat(read("", Map.of("tasklight.watchdog", "1.5s"), Map.of()).watchdog())
        .hasValue(new Watchdog.Setting(Duration.ofMillis(1500), false));
    assertThat(read("", Map.of(), Map.of("TASKLIGHT_WATCHDOG", "0.5 min , abort")).watchdog())
        .hasValue(new Watchdog.Setting(Duration.ofSeconds(30), true));
    assertThatThrownBy(() -> read("", Map.of("tasklight.watchdog", "0s"), Map.of()))
        .hasMessageContainingAll("-Dtasklight.watchdog", "'0s'");
  }

  @Test
  void aWrongValueIsRefusedWithWhereItCameFrom() {
    assertThatThrownBy(() -> read("--threads", Map.of(), Map.of()))
        .hasMessage("--threads needs a value");
    assertThatThrownBy(() -> read("", Map.of(), Map.of("TASKLIGHT_THREADS", "0")))
        .hasMessageContainingAll("TASKLIGHT_THREADS", "'0'");
    assertThatThrownBy(() -> read("", Map.of("tasklight.watchdog", "5"), Map.of()))
        .hasMessageContainingAll("-Dtasklight.watchdog", "30s");
  }

  @Test
  void theBacklogIsASize() {
    assertThat(read("", Map.of(), Map.of("TASKLIGHT_BACKLOG", "2MiB")).backlog()).hasValue(2 << 20);
    assertThatThrownBy(() -> read("", Map.of(), Map.of("TASKLIGHT_BACKLOG", "lots")))
        .hasMessageContainingAll("TASKLIGHT_BACKLOG", "a size", "'lots'");
  }
}
