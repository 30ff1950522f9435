package dev.inlet.sandbox.mns;

/** What a queue is created with. Times are in seconds. */
record QueueSettings(int visibility, int pollingWait, int delay, int retention, int maxBytes) {
  static final int MAX_VISIBILITY = 43_200;
  static final int MAX_WAIT = 30;
  static final int WEEK = 604_800;
  static final QueueSettings DEFAULT = new QueueSettings(30, 0, 0, 345_600, 65_536);

  static QueueSettings from(Xml queue) {
    return new QueueSettings(
        queue.number("VisibilityTimeout", 1, MAX_VISIBILITY).orElse(DEFAULT.visibility),
        queue.number("PollingWaitSeconds", 0, MAX_WAIT).orElse(DEFAULT.pollingWait),
        queue.number("DelaySeconds", 0, WEEK).orElse(DEFAULT.delay),
        queue.number("MessageRetentionPeriod", 60, WEEK).orElse(DEFAULT.retention),
        queue.number("MaximumMessageSize", 1024, DEFAULT.maxBytes).orElse(DEFAULT.maxBytes));
  }

  String toXml() {
    return Xml.field("VisibilityTimeout", visibility)
        + Xml.field("PollingWaitSeconds", pollingWait)
        + Xml.field("DelaySeconds", delay)
        + Xml.field("MessageRetentionPeriod", retention)
        + Xml.field("MaximumMessageSize", maxBytes);
  }
}
