package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.TestSession;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A refresh that is cut short while it reads a source which keeps no position. */
class GenericRefreshTest {
  @Test
  void theNextRefreshRefusesToRepeatItsRows() {
    String create =
        """
        CREATE STREAMING TABLE t AS
        SELECT * FROM read_generic('datagen', schema => 'n INT',
          options => map('number-of-rows', 1000, 'rows-per-second', 1))
        UNION ALL
        SELECT * FROM STREAM read_generic('filesystem', schema => 'n INT',
          options => map('path', '%s', 'format', 'csv', 'source.monitor-interval', '1s'))
        """
            .formatted(Sandbox.scratch("files"));
    try (TestSession loader = new TestSession();
        TestSession onlooker = new TestSession(loader.warehouse)) {
      CompletableFuture<InletException> load =
          CompletableFuture.supplyAsync(() -> loader.failure(create));
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  loader.notices.stream().anyMatch(notice -> notice.startsWith("Created"))
                      && !onlooker.run("SELECT n FROM t").isEmpty());
      loader.cancel();
      assertThat(load.join().code()).isEqualTo(ErrorCode.CANCELLED);

      InletException refusal = loader.failure("REFRESH STREAMING TABLE t");
      assertThat(refusal.code()).isEqualTo(ErrorCode.CANNOT_RESUME);
      assertThat(refusal.problem()).contains("'datagen', which keeps no position");
    }
  }
}
