package dev.inlet.session.internal.report;

import dev.inlet.errors.Causes;
import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;
import dev.inlet.errors.TextRange;
import dev.inlet.functions.read.ValidationErrors;
import dev.inlet.parser.lexer.Positions;
import dev.inlet.parser.lexer.SourceText;
import dev.inlet.parser.lexer.SyntaxErrors;
import dev.inlet.parser.lexer.Variables;
import dev.inlet.session.Statement;
import dev.inlet.sources.option.Secrets;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.flink.runtime.client.JobExecutionException;
import org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException;
import org.apache.flink.sql.parser.error.SqlValidateException;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.exceptions.CatalogException;
import org.apache.flink.table.planner.codegen.CodeGenException;
import org.apache.flink.util.SerializedThrowable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever a statement throws into an error with a code, a caret and no secret. */
final class ErrorReports {
  private static final Logger LOG = LoggerFactory.getLogger(ErrorReports.class);
  private static final int MAX_PROBLEM_LENGTH = 2000;

  private ErrorReports() {}

  static InletException explain(
      Throwable failure,
      Statement statement,
      String file,
      Variables variables,
      SessionNames names,
      UnaryOperator<TextRange> inStatement) {
    if (failure instanceof InletException explained && explained.hasExcerpt()) {
      return explained;
    }
    LOG.info("A statement failed", failure);
    List<Throwable> chain = chain(failure);
    InletException error = classify(chain);
    boolean inView = chain.stream().anyMatch(ErrorReports::thrownInView);
    TextRange range =
        error
            .range()
            .filter(at -> at.line() > 0 && !inView)
            .map(at -> inUsersText(inStatement.apply(at), statement, variables))
            .orElse(firstLine(statement));
    int offset =
        error.problem().equals(SyntaxErrors.ENDS_EARLY)
            ? statement.text().length()
            : new SourceText(statement.text()).offsetOf(range.line(), range.column());
    error = new Remedies(statement.text(), names).improve(error, offset);
    if (inView) {
      error = error.reworded("In a view: " + error.problem(), error.remedy());
    }
    String problem = Secrets.scrub(error.problem());
    if (problem.length() > MAX_PROBLEM_LENGTH) {
      problem = problem.substring(0, MAX_PROBLEM_LENGTH) + "...";
    }

    return Excerpts.point(
        error.reworded(problem, Secrets.scrub(error.remedy())), statement, file, range);
  }

  private static InletException classify(List<Throwable> chain) {
    Throwable failure = chain.get(0);
    String root = Causes.rootMessage(chain.get(chain.size() - 1));
    for (Throwable cause : chain) {
      // Whatever else failed with it is only a consequence.
      if (cause instanceof OutOfMemoryError memory) {
        return outOfMemory(memory);
      } else if (cause instanceof NoResourceAvailableException) {
        return new InletException(
            ErrorCode.NO_FREE_SLOT,
            "The cluster has too few free slots for the job.",
            "End another job, lower parallelism.default, or add a TaskManager.",
            failure);
      }
    }
    for (Throwable cause : chain) {
      if (cause instanceof InletException own) {
        return own;
      }
    }
    for (Throwable cause : chain) {
      if (cause instanceof SqlParseException syntax) {
        return SyntaxErrors.explain(syntax).showing(null, "");
      } else if (cause instanceof CalciteContextException at) {
        return ValidationErrors.invalid(root, failure)
            .orAt(
                new TextRange(
                    at.getPosLine(), at.getPosColumn(), at.getEndPosLine(), at.getEndPosColumn()));
      } else if (cause instanceof SqlValidateException at) {
        return ValidationErrors.invalid(root, failure).orAt(Positions.range(at.getErrorPosition()));
      } else if (cause instanceof JobExecutionException) {
        return new InletException(
            ErrorCode.JOB_FAILED,
            "The job failed: " + root,
            "--verbose shows in which function or connector. A streaming table goes on from its"
                + " last commit when it is refreshed again.",
            failure);
      } else if (cause instanceof StackOverflowError) {
        return new InletException(
            ErrorCode.LIMIT_EXCEEDED,
            "The statement is nested too deeply.",
            "Split it into views.");
      }
    }
    if (root.matches("(?s).*(Input/output error|No space left on device).*")) {
      return new InletException(
          ErrorCode.STORAGE_FAILED,
          "The disk failed: " + root + ".",
          "Check the disk and its free space, and run the statement again.",
          failure);
    } else if (root.startsWith("unexpected correlate variable")) {
      return new InletException(
          ErrorCode.UNSUPPORTED,
          "Flink can't plan this use of an outer column, such as in a subquery's UNNEST or table"
              + " function.",
          "Write it as a join.",
          failure);
    } else if (chain.get(chain.size() - 1) instanceof ClassNotFoundException) {
      return new InletException(
          ErrorCode.INVALID_QUERY,
          "No jar has the class '" + root + "'.",
          "Add its jar with ADD JAR 'path' or --jar, and check the class's full name.",
          failure);
    }
    if (chain.stream().anyMatch(ValidationException.class::isInstance)
        || failure instanceof TableException
        || failure instanceof CatalogException
        || failure instanceof CodeGenException
        || failure instanceof UnsupportedOperationException
        || failure instanceof IllegalArgumentException) {
      return ValidationErrors.invalid(root, failure);
    }
    return new InletException(
        ErrorCode.INTERNAL_ERROR,
        chain.get(chain.size() - 1).getClass().getSimpleName() + ": " + root,
        "This may be a fault in Inlet; the log and --verbose show the stack trace.",
        failure);
  }

  private static InletException outOfMemory(OutOfMemoryError cause) {
    return new InletException(
        ErrorCode.OUT_OF_MEMORY,
        "The job ran out of memory (" + Causes.rootMessage(cause) + "). What it committed stays.",
        "Give Inlet more, as with INLET_JAVA_OPTS=-Xmx8g; with --cluster, the TaskManagers. Or"
            + " run fewer jobs at once.",
        cause);
  }

  /** Returns the causes, with those that came from the cluster restored to their own types. */
  private static List<Throwable> chain(Throwable failure) {
    return Causes.of(failure).stream()
        .map(cause -> SerializedThrowable.get(cause, ErrorReports.class.getClassLoader()))
        .toList();
  }

  /** Flink parses a view's text again, and the positions in that text mean nothing to the user. */
  private static boolean thrownInView(Throwable failure) {
    return Arrays.stream(failure.getStackTrace())
        .anyMatch(at -> at.getMethodName().equals("expandView"));
  }

  private static TextRange inUsersText(TextRange range, Statement statement, Variables variables) {
    SourceText ran = new SourceText(variables.sql());
    int start = variables.originalOffset(ran.offsetOf(range.line(), range.column()), false);
    int last = variables.originalOffset(ran.offsetOf(range.endLine(), range.endColumn()), true);
    return new SourceText(statement.text()).rangeOf(start, last + 1);
  }

  private static TextRange firstLine(Statement statement) {
    return new TextRange(1, 1, 1, new SourceText(statement.text()).endOfLine(1));
  }
}
