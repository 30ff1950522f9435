package dev.inlet.app.notebook;

import dev.inlet.session.internal.text.TerminalText;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.dflib.jjava.jupyter.channels.ShellReplyEnvironment;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.messages.publish.PublishDisplayData;
import org.dflib.jjava.jupyter.messages.publish.PublishUpdateDisplayData;

/** Puts one cell's outputs in the notebook. */
record Outputs(ShellReplyEnvironment env, boolean silent) {
  void notice(String text) {
    if (!silent) {
      env.writeToStdOut(TerminalText.escapeControlsExceptNewlines(text) + "\n");
    }
  }

  /**
   * Returns an output that appears when it is first given content, and is then updated in place.
   */
  Consumer<DisplayData> newDisplay() {
    String id = UUID.randomUUID().toString();
    AtomicBoolean shown = new AtomicBoolean();
    return content -> {
      content.setDisplayId(id);
      if (silent) {
        return;
      } else if (shown.getAndSet(true)) {
        env.publish(new PublishUpdateDisplayData(content));
      } else {
        env.publish(new PublishDisplayData(content));
      }
    };
  }
}
