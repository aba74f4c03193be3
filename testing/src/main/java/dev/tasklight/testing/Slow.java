package dev.tasklight.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;

/** Marks a test that only {@code mvn verify -Dslow} runs. */
@Tag("slow")
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Slow {
  /** Whether that command is running, for a test that is then larger or has more cases. */
  boolean WANTED = System.getProperty("slow") != null;

  /** Why the test takes long. */
  String value();
}
