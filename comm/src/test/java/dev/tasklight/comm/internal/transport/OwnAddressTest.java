package dev.tasklight.comm.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.comm.internal.launch.Launch;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnAddressTest {
  @ParameterizedTest
  @CsvSource({
    "10.1.2.3, 10.1.0.0/16, true",
    "10.2.2.3, 10.1.0.0/16, false",
    "10.1.2.3, 10.1.2.3, true",
    "192.168.1.130, 192.168.1.128/25, true",
    "192.168.1.127, 192.168.1.128/25, false",
    "fd00::7, fd00::/64, true",
    "10.1.2.3, ::/0, false",
    "10.1.2.3, eth0, false",
    "10.1.2.3, 10.1.2.300/8, false"
  })
  void subnetsMatchByTheirPrefix(String address, String subnet, boolean inside) throws IOException {
    assertThat(OwnAddress.isInSubnet(InetAddress.getByName(address), subnet)).isEqualTo(inside);
  }

  @Test
  void aJobOnOneHostStaysOnLoopback() throws IOException {
    Launch launch = Jobs.launch(0, 2, Path.of("unused"), Map.of("TASKLIGHT_TCP_INTERFACE", "ib0"));
    assertThat(OwnAddress.choose(launch).isLoopbackAddress()).isTrue();
  }

  @Test
  void theFirstInterfaceThatExistsIsUsedAndOthersAreAnError() throws IOException {
    assertThat(OwnAddress.choose(onTwoHosts("nosuch0, lo")).isLoopbackAddress()).isTrue();
    assertThatThrownBy(() -> OwnAddress.choose(onTwoHosts("nosuch0")))
        .hasMessageContaining("'nosuch0'")
        .hasMessageContaining("lo 127.0.0.1");
  }

  private static Launch onTwoHosts(String device) {
    return Jobs.launch(
        0,
        2,
        Path.of("unused"),
        Map.of("TASKLIGHT_LOCAL_RANKS", "1", "TASKLIGHT_TCP_INTERFACE", device));
  }
}
