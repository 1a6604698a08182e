//! Runs, lints and updates RUN-line test suites.
