package dev.inlet.functions;

import java.util.List;
import java.util.Optional;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.planner.calcite.FlinkContext;

/** The declaration of a {@code read_*} function. To add one, list it in {@link ReadFunctions}. */
public abstract class ReadFunction {
  ReadFunction() {}

  public abstract String name();

  public abstract List<Argument> arguments();

  /** Whether the first argument may be given without its name. */
  boolean takesFirstByPosition() {
    return false;
  }

  /** Whether it always reads an endless stream; otherwise that depends on its table. */
  boolean alwaysStreams() {
    return true;
  }

  /** Returns a declaration for a name that is not among {@link #arguments}, if there can be one. */
  Optional<Argument> openArgument(String name) {
    return Optional.empty();
  }

  /** Returns the names of the arguments that a call lacks. */
  List<String> missingFrom(ReadCall call) {
    return arguments().stream()
        .filter(argument -> argument.required() && !call.has(argument))
        .map(Argument::name)
        .toList();
  }

  /** Checks the rules that need no connection, throwing {@link InvalidOptionException}. */
  abstract void check(ReadCall call, FlinkContext flink);

  /** Returns the view that a checked call names in the place of a source, if it does. */
  Optional<ObjectIdentifier> view(ReadCall call, FlinkContext flink) {
    return Optional.empty();
  }

  /** Returns a checked call in a form that means the same under any current database. */
  ReadCall qualified(ReadCall call, FlinkContext flink) {
    return call;
  }

  /** Returns the table that a checked call reads. This may connect. */
  abstract CatalogTable table(ReadCall call, FlinkContext flink);
}
