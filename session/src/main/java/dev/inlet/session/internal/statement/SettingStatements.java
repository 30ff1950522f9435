package dev.inlet.session.internal.statement;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.functions.read.ReadFunctions;
import dev.inlet.parser.lexer.Scripts;
import dev.inlet.session.StatementResult;
import dev.inlet.session.internal.result.InMemoryResult;
import dev.inlet.session.internal.workspace.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlNode;
import org.apache.flink.sql.parser.ddl.SqlReset;
import org.apache.flink.sql.parser.ddl.SqlSet;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.command.HelpOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.apache.flink.table.planner.parse.ExtendedParser;
import org.apache.flink.types.Row;

/** SET and RESET, in their quoted form and in the bare one that Flink parses separately. */
public final class SettingStatements {
  private static final Pattern BARE_KEY =
      Pattern.compile("(?is)\\s*SET\\s+([^\\s='\"]+)\\s*=\\s*(\\S.*)");

  private final Settings settings;
  private final Consumer<String> notices;

  SettingStatements(Settings settings, Consumer<String> notices) {
    this.notices = notices;
    this.settings = settings;
  }

  /** Runs a statement if it is a SET or a RESET, and returns whether it was. */
  public static boolean apply(String sql, Settings settings) {
    Optional<Operation> bare = parseBare(sql);
    if (bare.isPresent()) {
      new SettingStatements(settings, notice -> {}).run(bare.get()).close();
    } else if (sql.matches("(?is)(RE)?SET\\b.*")) {
      new SettingStatements(settings, notice -> {}).run(ReadFunctions.DIALECT.parse(sql)).close();
    } else {
      return false;
    }
    return true;
  }

  /** Parses the commands that Flink's grammar lacks. Flink would cut a value at a quote in it. */
  static Optional<Operation> parseBare(String sql) {
    Matcher set =
        BARE_KEY.matcher(
            sql.replaceFirst(
                "(?i)^\\s*SET\\s+TIME\\s+ZONE\\s+(?=['\"])", "SET table.local-time-zone = "));
    return set.matches()
        ? Optional.of(
            new SetOperation(
                set.group(1), Scripts.unquoted(set.group(2).replaceFirst(";\\s*$", ""))))
        : ExtendedParser.INSTANCE.parse(sql);
  }

  StatementResult run(SqlNode statement) {
    if (statement instanceof SqlSet set) {
      return run(
          set.getKey() == null
              ? new SetOperation()
              : new SetOperation(set.getKeyString(), set.getValueString()));
    }
    return run(new ResetOperation(((SqlReset) statement).getKeyString()));
  }

  StatementResult run(Operation command) {
    if (command instanceof ResetOperation reset) {
      reset.getKey().ifPresentOrElse(settings::reset, settings::resetAll);
    } else if (command instanceof HelpOperation) {
      return Descriptions.statements();
    } else if (!(command instanceof SetOperation set)) {
      throw new InletException(
          ErrorCode.UNSUPPORTED,
          command.asSummaryString() + " is a command of Flink's own client.",
          "In the shell, Ctrl-L clears the screen and quit leaves.");
    } else if (set.getKey().isEmpty()) {
      return list();
    } else {
      settings.set(set.getKey().get().strip(), set.getValue().orElseThrow().strip());
      SettingKeys.misspelling(set.getKey().get().strip()).ifPresent(notices);
    }
    return InMemoryResult.none();
  }

  private StatementResult list() {
    List<Row> rows = new ArrayList<>();
    settings.shown().forEach((key, value) -> rows.add(Row.of(key, value)));
    return new InMemoryResult(
        List.of(
            Column.physical("key", DataTypes.STRING()),
            Column.physical("value", DataTypes.STRING())),
        rows);
  }
}
