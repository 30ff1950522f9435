package dev.inlet.sources.function;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a mistyped name was meant to be. */
public final class NameSuggestions {
  private NameSuggestions() {}

  /** Returns the name that is fewest slips of the finger away, if they are few. */
  public static Optional<String> similar(String typed, Collection<String> names) {
    return within(Math.max(1, typed.length() / 4), typed, names);
  }

  public static Optional<String> within(int tolerance, String typed, Collection<String> names) {
    String folded = Argument.normalize(typed);
    return names.stream()
        .filter(name -> distance(folded, Argument.normalize(name)) <= tolerance)
        .min(Comparator.comparingInt(name -> distance(folded, Argument.normalize(name))));
  }

  /** Is more lenient, for a short list of names: one may also be a part of the other. */
  public static Optional<String> closest(String typed, Collection<String> names) {
    String folded = Argument.normalize(typed);
    return within(Math.max(2, folded.length() / 3), typed, names)
        .or(
            () ->
                names.stream()
                    .filter(
                        name ->
                            Argument.normalize(name).contains(folded)
                                || folded.contains(Argument.normalize(name)))
                    .findFirst());
  }

  /** The Levenshtein distance, except that a swap of two neighbours is one edit. */
  private static int distance(String from, String to) {
    int[] earlier = new int[to.length() + 1];
    int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int[] next = new int[to.length() + 1];
      next[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int change = costs[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        next[j] = Math.min(change, Math.min(costs[j], next[j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          next[j] = Math.min(next[j], earlier[j - 2] + 1);
        }
      }
      earlier = costs;
      costs = next;
    }
    return costs[to.length()];
  }
}
