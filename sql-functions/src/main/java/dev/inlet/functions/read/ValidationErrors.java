package dev.inlet.functions.read;

import dev.inlet.errors.ErrorCode;
import dev.inlet.errors.InletException;

/** Makes errors of what Flink's validation throws. */
public final class ValidationErrors {
  /** For a message that has no remedy of its own. */
  public static final String GENERAL_REMEDY =
      "Change the part that this names. DESCRIBE shows the columns and types of a table or a"
          + " query.";

  private ValidationErrors() {}

  public static InletException invalid(String problem, Throwable failure) {
    return new InletException(ErrorCode.INVALID_QUERY, problem, GENERAL_REMEDY, failure);
  }
}
