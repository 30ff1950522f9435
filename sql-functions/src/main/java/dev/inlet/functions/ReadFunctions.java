package dev.inlet.functions;

import dev.inlet.parser.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every read function. */
public final class ReadFunctions {
  public static final List<ReadFunction> ALL =
      List.of(new ReadPulsar(), new ReadMns(), new ReadGeneric(), new ReadTable());

  /** Inlet's SQL, in which these functions name tables. */
  public static final Dialect DIALECT =
      new Dialect(ALL.stream().map(ReadFunction::name).collect(Collectors.toUnmodifiableSet()));

  private ReadFunctions() {}

  public static Optional<ReadFunction> named(String name) {
    return ALL.stream().filter(function -> function.name().equalsIgnoreCase(name)).findFirst();
  }
}
