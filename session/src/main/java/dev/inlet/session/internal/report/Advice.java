package dev.inlet.session.internal.report;

/** What went wrong, and what to do about it. */
record Advice(String problem, String remedy) {}
