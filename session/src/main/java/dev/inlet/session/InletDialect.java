package dev.inlet.session;

import dev.inlet.functions.PlannerExtension;
import org.apache.flink.table.api.TableEnvironment;

/** Brings Inlet's queries to a {@link TableEnvironment} of your own. */
public final class InletDialect {
  private InletDialect() {}

  /**
   * Adds {@code STREAM}, the {@code read_*} functions and {@code secret()} to an environment, in
   * the place of any planner configuration that it has. Streaming tables need an {@link
   * InletSession}.
   *
   * <pre>{@code
   * StreamTableEnvironment tables = StreamTableEnvironment.create(flink);
   * InletDialect.addTo(tables);
   * DataStream<Row> orders = tables.toDataStream(tables.sqlQuery("SELECT * FROM STREAM read_pulsar(...)"));
   * }</pre>
   */
  public static void addTo(TableEnvironment tables) {
    tables.getConfig().setPlannerConfig(new PlannerExtension().config());
  }
}
