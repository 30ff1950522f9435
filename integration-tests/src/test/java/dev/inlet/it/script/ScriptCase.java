package dev.inlet.it.script;

import java.util.ArrayList;
import java.util.List;

/**
 * A case of a script: statements, and directives that set the scene or check the last statement.
 * The README beside the scripts lists them.
 */
record ScriptCase(String title, List<Step> steps) {
  /** A directive with its argument and the lines below it; plain SQL is the directive "sql". */
  record Step(String directive, String argument, List<String> lines) {}

  static List<ScriptCase> parse(List<String> script) {
    List<ScriptCase> cases = new ArrayList<>();
    Step open = null;
    for (String line : script) {
      if (line.startsWith("## ")) {
        cases.add(new ScriptCase(line.substring(3), new ArrayList<>()));
        open = null;
      } else if (line.isBlank()) {
        open = null;
      } else {
        boolean directive = line.startsWith("!");
        if (directive || open == null) {
          String[] words = (directive ? line.substring(1) + " " : "sql ").split(" ", 2);
          open = new Step(words[0], words[1].strip(), new ArrayList<>());
          cases.get(cases.size() - 1).steps().add(open);
        }
        if (!directive) {
          open.lines().add(line);
        }
      }
    }
    return cases;
  }
}
