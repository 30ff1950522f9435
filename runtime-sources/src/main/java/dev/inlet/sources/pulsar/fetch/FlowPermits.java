package dev.inlet.sources.pulsar.fetch;

import dev.inlet.sources.pulsar.client.Entry;

/**
 * Decides how many messages to ask a broker for. Pulsar's flow control counts messages; this keeps
 * their bytes within a budget, whether they are tiny or huge.
 */
final class FlowPermits {
  private static final int FIRST_WINDOW = 16;
  private static final int MAX_WINDOW = 100_000;

  /** About what an entry's objects take beside its data. */
  private static final int ENTRY_OVERHEAD = 400;

  /**
   * For each permit a broker may send a whole batch, up to 5 MB at once. Below this budget, as with
   * many partitions, that would overshoot too far.
   */
  private static final long SMALL_BUDGET = 2 << 20;

  private long outstanding;
  private long bytesPerEntry;
  private long queuedBytes;
  private long bytesPerMessage;

  void requested(int messages) {
    outstanding += messages;
  }

  void delivered(Entry entry) {
    outstanding -= entry.messageCount();
    long size = weight(entry) / Math.max(1, entry.messageCount()) + 1;
    // The estimate rises at once and decays slowly.
    bytesPerMessage = Math.max(size, (bytesPerMessage * 15 + size) / 16);
    bytesPerEntry = Math.max(weight(entry) + 1, (bytesPerEntry * 15 + weight(entry)) / 16);
  }

  void queued(Entry entry) {
    queuedBytes += weight(entry);
  }

  void consumed(Entry entry) {
    queuedBytes -= weight(entry);
  }

  void connectionLost() {
    outstanding = 0;
  }

  boolean isExhausted() {
    return outstanding <= 0;
  }

  /** Returns how many more to ask for now; none until half of the window is free. */
  int toRequest(long budgetBytes) {
    if (bytesPerMessage == 0) {
      return outstanding > 0 ? 0 : budgetBytes < SMALL_BUDGET ? 2 : FIRST_WINDOW;
    }
    long bytesPerPermit = budgetBytes < SMALL_BUDGET ? bytesPerEntry : bytesPerMessage;
    long window = Math.max(2, Math.min(MAX_WINDOW, budgetBytes / bytesPerPermit));
    long queued = (queuedBytes + bytesPerPermit - 1) / bytesPerPermit;
    // The broker sends whole batches, so outstanding can be negative.
    return queued + Math.max(0, outstanding) > window / 2
        ? 0
        : (int) (window - queued - outstanding);
  }

  private static long weight(Entry entry) {
    return (long) entry.data().length + ENTRY_OVERHEAD;
  }
}
