package dev.inlet.session;

import dev.inlet.parser.spark.DialectSetting;
import dev.inlet.session.internal.completion.Completer;
import dev.inlet.session.internal.completion.KnownNames;
import dev.inlet.session.internal.pipeline.PipelineRunner;
import dev.inlet.session.internal.report.Execution;
import dev.inlet.session.internal.statement.StatementRunner;
import dev.inlet.session.internal.workspace.WarehouseRuntime;
import dev.inlet.session.internal.workspace.Workspace;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs SQL on one warehouse, one statement at a time, on a Flink cluster that it keeps warm.
 *
 * <pre>{@code
 * try (InletSession session = InletSession.on(Path.of("warehouse")).open();
 *     StatementResult result = session.execute("SELECT * FROM shop.orders")) {
 *   result.rows().forEach(System.out::println);
 * }
 * }</pre>
 */
public final class InletSession implements AutoCloseable {
  private final WarehouseRuntime runtime;
  private final SessionListener listener;
  private final Runnable afterClosing;
  private final Workspace workspace;
  private final StatementRunner runner;
  private final Set<StatementResult> liveResults = Collections.newSetFromMap(new WeakHashMap<>());
  private volatile Execution current;

  InletSession(
      WarehouseRuntime runtime,
      Map<String, String> settings,
      SessionListener listener,
      Runnable afterClosing) {
    this.runtime = runtime;
    this.listener = listener;
    this.afterClosing = afterClosing;
    current = new Execution(Statement.of(""), listener);
    workspace = runtime.openWorkspace(settings);
    runner = new StatementRunner(workspace);
  }

  /** Returns a builder for a session on the tables in a folder, which is created if missing. */
  public static Builder on(Path warehouse) {
    return new Builder(warehouse.toAbsolutePath().toString());
  }

  /**
   * Returns a builder for a session on a folder's path, or on a URL such as {@code
   * s3://bucket/tables}.
   */
  public static Builder on(String warehouse) {
    return new Builder(warehouse);
  }

  /**
   * Runs one statement. A query returns at once with its rows to come; any other returns when done.
   *
   * @throws InletException if it fails
   */
  public StatementResult execute(String sql) {
    return execute(Statement.of(sql));
  }

  /**
   * Runs one statement of a script, as {@link #execute(String)} does.
   *
   * @throws InletException if it fails
   */
  public StatementResult execute(Statement statement) {
    return execute(statement, listener);
  }

  /**
   * Runs one statement, which reports to a listener of its own.
   *
   * @throws InletException if it fails
   */
  public synchronized StatementResult execute(Statement statement, SessionListener ownListener) {
    Execution execution = new Execution(statement, ownListener);
    execution.setNames(new KnownNames(workspace));
    current = execution;
    StatementResult result =
        execution.reportingErrors(
            () -> {
              runtime.warehouse().finishReplacements();
              return runner.run(execution);
            });
    if (result.isQuery()) {
      liveResults.add(result);
    }
    return result;
  }

  /**
   * Makes the warehouse match a pipeline's files. A dataset's error goes to the listener, which is
   * called on many threads.
   *
   * @throws InletException if the files are not a valid pipeline; nothing has changed then
   */
  public PipelineRun.Result run(PipelineRun run) {
    return run(run, listener);
  }

  /** Runs a pipeline, which reports to a listener of its own. A server's sessions have no other. */
  public synchronized PipelineRun.Result run(PipelineRun run, SessionListener ownListener) {
    Execution execution = new Execution(Statement.of(""), ownListener);
    current = execution;
    runtime.warehouse().finishReplacements();
    return new PipelineRunner(runtime, workspace.settings.userSettings().toMap(), run, execution)
        .run();
  }

  /**
   * Returns the statements of a script, as {@link Statement#split} does, by the quoting of this
   * session's dialect.
   */
  public List<Statement> split(String script, int firstLine) {
    return Statement.of(script, firstLine, workspace.settings.split(script));
  }

  /**
   * Ends the latest statement, from any thread. A query's rows end; a continuous refresh stops; any
   * other, or an INSERT, fails.
   */
  public void cancel() {
    current.cancel();
  }

  /** Begins starting a local cluster, so that the first query need not wait for it. */
  public void warmUp() {
    runtime.warmUp();
  }

  /** Returns the completions at an offset of a script. It connects to no queue. */
  public synchronized Completion complete(String script, int offset) {
    return new Completer(workspace).complete(script, offset);
  }

  /** Describes the function, argument, table or column whose name is at an offset of a script. */
  public synchronized Optional<String> inspect(String script, int offset) {
    return new Completer(workspace).inspect(script, offset);
  }

  /**
   * Returns the options that {@code SET} and {@link Builder#set} have given, with secrets masked.
   */
  public Map<String, String> settings() {
    return workspace.shownSettings();
  }

  /** Returns the time zone in which this session's times are shown. */
  public ZoneId timeZone() {
    return workspace.timeZone();
  }

  /** Ends the running statement and all open queries, and waits for them. */
  @Override
  public void close() {
    cancel();
    synchronized (this) {
      // Each is closed even if another fails. An unreachable cluster cancels the queries by itself.
      liveResults.forEach(IOUtils::closeQuietly);
      IOUtils.closeQuietly(workspace);
      afterClosing.run();
    }
  }

  /** The settings of a session to open. */
  public static final class Builder {
    private final String warehouse;
    private final Configuration settings = new Configuration();
    private final Map<String, String> variables = new HashMap<>();
    private final List<Path> jars = new ArrayList<>();
    private @Nullable String cluster;
    private SessionListener listener = new SessionListener() {};

    private Builder(String warehouse) {
      this.warehouse = warehouse;
    }

    /** Sets a Flink option, for the session's cluster and all its statements. */
    public Builder set(String key, String value) {
      settings.setString(key, value);
      return this;
    }

    /** Chooses the meaning of SQL: {@code flink}, the default, or {@code databricks}. */
    public Builder dialect(String name) {
      return set(DialectSetting.KEY, name);
    }

    /**
     * Runs jobs on the Flink session cluster whose REST port is at {@code HOST:PORT}, not in this
     * process.
     */
    public Builder cluster(String address) {
      cluster = address;
      return this;
    }

    /** Adds a jar of connectors, formats or functions, as {@code ADD JAR} does. */
    public Builder jar(Path jar) {
      jars.add(jar);
      return this;
    }

    /** Gives {@code ${name}} a value in the session's statements. */
    public Builder variable(String name, String value) {
      variables.put(name, value);
      return this;
    }

    /** Sets the listener for notices and progress. */
    public Builder listener(SessionListener newListener) {
      listener = newListener;
      return this;
    }

    /**
     * Starts the warehouse's server instead of a session. Its listener is called on many threads.
     *
     * @throws InletException if the warehouse has one already
     */
    public InletServer serve() {
      Configuration withUi = new Configuration(settings);
      if (cluster == null) {
        withUi.set(RestOptions.BIND_PORT, settings.get(RestOptions.BIND_PORT, "0"));
      }
      return withNewRuntime(
          withUi, /* server= */ true, runtime -> new InletServer(runtime, listener));
    }

    /**
     * Opens the session.
     *
     * @throws InletException if the warehouse or a jar can't be opened
     */
    public InletSession open() {
      return withNewRuntime(
          new Configuration(settings),
          /* server= */ false,
          runtime -> new InletSession(runtime, Map.of(), listener, runtime::close));
    }

    private <T> T withNewRuntime(
        Configuration chosen, boolean server, Function<WarehouseRuntime, T> opener) {
      WarehouseRuntime runtime =
          new WarehouseRuntime(
              new WarehouseRuntime.Plan(
                  warehouse, cluster, chosen, Map.copyOf(variables), List.copyOf(jars)),
              server);
      try {
        return opener.apply(runtime);
      } catch (RuntimeException e) {
        runtime.close();
        throw e;
      }
    }
  }
}
