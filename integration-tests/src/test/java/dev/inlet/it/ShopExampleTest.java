package dev.inlet.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.inlet.it.support.InletProcess;
import dev.inlet.it.support.Sandbox;
import dev.inlet.it.support.ShopPipeline;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ShopExampleTest {
  @Test
  void itRuns() throws Exception {
    ShopPipeline shop = new ShopPipeline(Sandbox.shared(), List.of());
    assertThat(shop.run().lines().skip(1))
        .hasSize(6)
        .allMatch(row -> row.contains(",create,updated,"));
    assertThat(shop.check()).containsExactly("pantry,1,");
  }

  @Test
  @Tag("heavy")
  void itRunsAgainWithNewDataAndThroughAKill() throws Exception {
    ShopPipeline shop = new ShopPipeline(Sandbox.shared(), List.of());
    assertThat(shop.run().lines().skip(1))
        .hasSize(6)
        .allMatch(row -> row.contains(",create,updated,"));

    shop.moveTeaTo("front", 3);
    try (InletProcess killed = shop.start()) {
      killed.awaitNotice("(Refreshed)");
      killed.kill();
    }
    shop.moveTeaTo("back", 2);

    assertThat(shop.run().lines().skip(1))
        .hasSize(6)
        .allMatch(row -> row.contains(",leave,updated,"));
    assertThat(shop.check()).containsExactly("pantry,1,2", "back,2,3", "front,3,");
  }
}
