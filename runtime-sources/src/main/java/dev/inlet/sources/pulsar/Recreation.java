package dev.inlet.sources.pulsar;

import java.io.Serializable;

/**
 * A sign, found before a job began, that a partition was deleted and created again.
 *
 * @param createdAt when, or 0 if only the admin API could have told
 */
record Recreation(String evidence, long createdAt) implements Serializable {
  static final Recreation EMPTY_AND_UNHELD =
      new Recreation(
          "the partition is empty and the table's subscription is gone, as after the topic is"
              + " deleted and created again",
          0);

  static Recreation at(long createdAt) {
    return new Recreation("the topic was deleted and created again", createdAt);
  }

  /** A table that has since read from the new partition has already accepted the loss. */
  boolean isNewsTo(Anchor anchor) {
    return createdAt == 0 ? anchor.mustExist() : anchor.publishTime() < createdAt;
  }
}
