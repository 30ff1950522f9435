package dev.inlet.app.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.inlet.app.output.Reports;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.session.Completion;
import dev.inlet.session.InletSession;
import dev.inlet.session.Statement;
import dev.inlet.session.internal.completion.SqlText;
import dev.inlet.session.internal.text.TerminalText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.FlinkVersion;
import org.dflib.jjava.jupyter.channels.JupyterConnection;
import org.dflib.jjava.jupyter.channels.ShellChannel;
import org.dflib.jjava.jupyter.channels.ShellHandler;
import org.dflib.jjava.jupyter.channels.ShellReplyEnvironment;
import org.dflib.jjava.jupyter.kernel.BaseKernel;
import org.dflib.jjava.jupyter.kernel.JupyterIO;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.dflib.jjava.jupyter.kernel.LanguageInfo;
import org.dflib.jjava.jupyter.kernel.ReplacementOptions;
import org.dflib.jjava.jupyter.kernel.comm.CommManager;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.kernel.display.Renderer;
import org.dflib.jjava.jupyter.kernel.util.StringStyler;
import org.dflib.jjava.jupyter.messages.Header;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.publish.PublishError;
import org.dflib.jjava.jupyter.messages.publish.PublishExecuteInput;
import org.dflib.jjava.jupyter.messages.reply.ErrorReply;
import org.dflib.jjava.jupyter.messages.reply.ExecuteReply;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.dflib.jjava.jupyter.messages.request.KernelInfoRequest;
import org.jspecify.annotations.Nullable;

/** Answers Jupyter's requests with one session. */
public final class Kernel extends BaseKernel {
  private static final String VERSION =
      requireNonNullElse(Kernel.class.getPackage().getImplementationVersion(), "unreleased");

  /**
   * "Run all" sends its cells one after another, so wait this long for requests still in transit.
   */
  private static final int DRAIN_TIMEOUT_MILLIS = 100;

  private final InletSession session;
  private final JupyterConnection connection;
  private final boolean verbose;
  private volatile boolean interrupted;

  private Kernel(InletSession session, JupyterConnection connection, boolean verbose) {
    super(
        "Inlet",
        VERSION,
        new LanguageInfo.Builder("sql")
            .version("Flink " + FlinkVersion.current())
            .mimetype("text/x-sql")
            .fileExtension(".sql")
            .pygments("sql")
            .codemirror("sql")
            .build(),
        List.of(),
        null,
        new JupyterIO(UTF_8),
        new CommManager(),
        new Renderer(),
        null,
        null,
        false,
        new StringStyler.Builder().build());
    this.session = session;
    this.connection = connection;
    this.verbose = verbose;
  }

  /** Serves the client that a connection file names, until that shuts the kernel down or ends. */
  public static void serve(Path connectionFile, InletSession session, boolean verbose)
      throws IOException, GeneralSecurityException {
    JupyterConnection connection =
        new JupyterConnection(KernelConnectionProperties.parse(Files.readString(connectionFile)));
    Kernel kernel = new Kernel(session, connection, verbose);
    kernel.onStartup();
    kernel.becomeHandlerForConnection(connection);
    // The library leaves this unanswered, and consoles wait for it.
    connection.setHandler(
        MessageType.HISTORY_REQUEST,
        (env, request) -> {
          env.setBusyDeferIdle();
          reply(env, MessageType.HISTORY_REPLY, Map.of("status", "ok", "history", List.of()));
        });
    connection.connect();
    session.warmUp();
    CompletableFuture<?> parentExit =
        Optional.ofNullable(System.getenv("JPY_PARENT_PID"))
            .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)))
            .map(ProcessHandle::onExit)
            .orElseGet(CompletableFuture::new);
    CompletableFuture.anyOf(
            parentExit,
            CompletableFuture.runAsync(
                connection::waitUntilClose, work -> new Thread(work).start()))
        .join();
  }

  @Override
  protected synchronized void handleExecuteRequest(
      ShellReplyEnvironment env, Message<ExecuteRequest> message) {
    ExecuteRequest request = message.getContent();
    int count = request.isSilent() ? executionCount.get() : executionCount.getAndIncrement();
    env.setBusyDeferIdle();
    env.publish(new PublishExecuteInput(SqlText.withoutSecrets(request.getCode()), count));
    interrupted = false;
    try {
      new CellRun(session, new Outputs(env, request.isSilent()), () -> interrupted)
          .run(request.getCode());
      env.reply(new ExecuteReply(count, Map.of()));
    } catch (Throwable failure) {
      // An Error that escaped would end the thread that reads requests, and the kernel would stop
      // responding.
      List<Message<?>> queued = request.shouldStopOnError() ? drainQueuedRequests(env) : List.of();
      fail(env, failure, count);
      env.resolveDeferrals();
      queued.forEach(each -> abort((ShellChannel) env.getShell(), each));
    }
  }

  private void fail(ShellReplyEnvironment env, Throwable failure, int count) {
    String name =
        (failure instanceof InletException own ? own.code() : ErrorCode.INTERNAL_ERROR).name();
    List<String> lines =
        Reports.error(failure, verbose).lines().map(TerminalText::escapeControls).toList();
    String problem = lines.get(0).replace("[" + name + "] ", "");
    env.publish(new PublishError(name, problem, lines));
    ErrorReply reply = new ErrorReply(name, problem, lines);
    reply.setExecutionCount(count);
    env.replyError(ExecuteReply.MESSAGE_TYPE.error(), reply);
  }

  /**
   * Runs before the failure is reported, so that requests sent in response to it are not drained.
   */
  private static List<Message<?>> drainQueuedRequests(ShellReplyEnvironment env) {
    List<Message<?>> queued = new ArrayList<>();
    org.zeromq.ZMQ.PollItem[] requests = {
      new org.zeromq.ZMQ.PollItem(env.getShell(), org.zeromq.ZMQ.Poller.POLLIN)
    };
    try (Selector selector = Selector.open()) {
      while (org.zeromq.ZMQ.poll(selector, requests, DRAIN_TIMEOUT_MILLIS) > 0) {
        queued.add(env.getShell().readMessage());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return queued;
  }

  /** Aborts a queued cell, and handles any other request as usual. */
  private <T> void abort(ShellChannel shell, Message<T> request) {
    ShellReplyEnvironment env = connection.prepareReplyEnv(shell, request);
    ShellHandler<T> handler = connection.getHandler(request.getHeader().getType());
    if (request.getContent() instanceof ExecuteRequest) {
      env.setBusyDeferIdle();
      reply(env, MessageType.EXECUTE_REPLY, Map.of("status", "aborted"));
    } else if (handler != null) {
      handler.handle(env, request);
    }
    env.resolveDeferrals();
  }

  /** Overridden because the library's reply lacks the status field. */
  @Override
  protected void handleKernelInfoRequest(
      ShellReplyEnvironment env, Message<KernelInfoRequest> request) {
    env.setBusyDeferIdle();
    reply(
        env,
        MessageType.KERNEL_INFO_REPLY,
        Map.of(
            "status",
            "ok",
            "protocol_version",
            Header.PROTOCOL_VERISON,
            "implementation",
            "inlet",
            "implementation_version",
            VERSION,
            "language_info",
            getLanguageInfo(),
            "banner",
            "Inlet " + VERSION,
            "help_links",
            List.of()));
  }

  @SuppressWarnings("unchecked") // The content is only written as JSON.
  private static void reply(
      ShellReplyEnvironment env, MessageType<?> type, Map<String, ?> content) {
    env.reply(new Message<>(env.getContext(), (MessageType<Object>) type, content));
  }

  @Override
  public Object evalRaw(String source) {
    throw new UnsupportedOperationException("Cells run in handleExecuteRequest");
  }

  @Override
  public void interrupt() {
    interrupted = true;
  }

  @Override
  public @Nullable DisplayData inspect(String code, int at, boolean extraDetail) {
    return session
        .inspect(Cell.withoutDirectives(code), offsetOf(code, at))
        .map(DisplayData::new)
        .orElse(null);
  }

  @Override
  public ReplacementOptions complete(String code, int at) {
    Completion found =
        Cell.completeDirective(code, offsetOf(code, at))
            .orElseGet(() -> session.complete(Cell.withoutDirectives(code), offsetOf(code, at)));
    return new ReplacementOptions(
        found.candidates(),
        code.codePointCount(0, found.start()),
        code.codePointCount(0, found.end()));
  }

  /** Jupyter counts code points. */
  private static int offsetOf(String code, int at) {
    return code.offsetByCodePoints(0, Math.min(at, code.codePointCount(0, code.length())));
  }

  @Override
  public String isComplete(String code) {
    String indent = "";
    return session.split(Cell.withoutDirectives(code), 1).stream().allMatch(Statement::terminated)
        ? IS_COMPLETE_YES
        : indent;
  }
}
