package dev.inlet.session.internal;

import dev.inlet.catalog.RunRecord;
import dev.inlet.parser.Reload;

/**
 * One refresh to run.
 *
 * @param stopsSeen the table's count of STOPs when this was decided on; a later one ends the run
 */
record RunRequest(Reload reload, boolean continuous, RunRecord.Starter starter, long stopsSeen) {
  RunRecord begin() {
    boolean full = reload != Reload.INCREMENTAL;
    RunRecord.Kind bounded = full ? RunRecord.Kind.FULL : RunRecord.Kind.INCREMENTAL;
    RunRecord.Kind endless = full ? RunRecord.Kind.FULL_CONTINUOUS : RunRecord.Kind.CONTINUOUS;
    return RunRecord.begin(continuous ? endless : bounded, starter);
  }
}
