package dev.tasklight.workloads.internal.taskbench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tasklight.workloads.internal.taskbench.TaskBench.Point;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DependenciesTest {
  @ParameterizedTest
  @EnumSource
  void whatIsSentFillsEverySlotOnceAtAnyWidthAndLength(PatternType type) {
    for (int width : new int[] {1, 2, 3, 7, 16}) {
      for (int steps : new int[] {1, 2, 5, 40}) {
        Shape shape = new Shape(type, steps, width, 4, 3);
        Dependencies pattern = new Dependencies(shape);
        Set<List<Integer>> filled = new HashSet<>();
        for (int t = 0; t < steps; t++) {
          for (int p = shape.begin(t); p < shape.end(t); p++) {
            for (int target : pattern.targets(t, p)) {
              if (pattern.exists(t + 1, target)) {
                int slot = pattern.slot(t + 1, target, p);
                assertThat(slot).isBetween(0, pattern.inputCount(t + 1, target) - 1);
                assertThat(pattern.source(t + 1, target, slot)).isEqualTo(p);
                assertThat(filled.add(List.of(t + 1, target, slot))).isTrue();
              }
            }
          }
        }
        assertThat(pattern.dependencyTotal()).as("%s", shape).isEqualTo(filled.size());
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "FFT | 1 | 3 | [2, 3, 4]",
        "FFT | 3 | 3 | [3, 7]",
        "NEAREST | 1 | 3 | [1, 2, 3, 4]",
        "SPREAD | 1 | 3 | [0, 2, 3, 6]",
        "TREE | 3 | 5 | [2]",
        "STENCIL_1D_PERIODIC | 1 | 0 | [0, 1, 7]"
      })
  void aTaskDependsOnThePointsThatItsPatternNames(PatternType type, int t, int p, String points) {
    assertThat(Arrays.toString(new Shape(type, 10, 8, 4, 2).sources(t, p))).isEqualTo(points);
  }

  @Test
  void anInputFromTheWrongPointOrStepIsCaught() {
    Dependencies pattern = new Dependencies(new Shape(PatternType.NO_COMM, 5, 5, 3, 3));

    for (Point from : List.of(new Point(1, 2), new Point(0, 3))) {
      List<Long> inputs = List.of(TaskBench.id(from.step(), from.point()));
      assertThatThrownBy(() -> TaskBench.validate(pattern, new Point(2, 3), inputs))
          .hasMessage("input 0 came from " + from);
    }
  }
}
