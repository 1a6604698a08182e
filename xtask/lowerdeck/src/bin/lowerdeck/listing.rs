//! The flags of `lowerdeck test` that describe the tests, and run none.

use std::io::{self, BufWriter, Write};

use itertools::Itertools;
use lowerdeck::Test;

#[derive(clap::Args)]
#[command(next_help_heading = "Listing")]
pub(crate) struct ListingArgs {
    /// List the tests
    #[arg(long)]
    show_tests: bool,
    /// List the suites, with their features and substitutions
    #[arg(long)]
    show_suites: bool,
    /// List the features that REQUIRES, UNSUPPORTED and XFAIL name
    #[arg(long)]
    show_used_features: bool,
}

impl ListingArgs {
    /// Prints what was asked for, and says whether anything was.
    pub(crate) fn print(&self, tests: &[Test]) -> io::Result<bool> {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.show_suites {
            writeln!(out, "-- Test Suites --")?;
            let mut suites = tests.chunk_by(|a, b| a.suite_name() == b.suite_name());
            suites.try_for_each(|tests| suite(&mut out, tests))?;
        }
        if self.show_tests {
            writeln!(out, "-- Available Tests --")?;
            tests
                .iter()
                .try_for_each(|test| writeln!(out, "  {test}"))?;
        }
        if self.show_used_features {
            let names = tests.iter().flat_map(Test::used_features);
            writeln!(out, "{}", names.sorted().dedup().join(" "))?;
        }
        out.flush()?;
        Ok(self.show_suites || self.show_tests || self.show_used_features)
    }
}

fn suite(out: &mut dyn Write, tests: &[Test]) -> io::Result<()> {
    // The test with the fewest local configurations is the nearest to the suite's own.
    let test = tests.iter().min_by_key(|test| test.config_files().len());
    let settings = test.expect("no chunk is empty").settings();
    writeln!(out, "  {} - {} tests", tests[0].suite_name(), tests.len())?;
    writeln!(out, "    Source Root: {}", settings.source_root.display())?;
    if let Some(folder) = settings.exec_root {
        writeln!(out, "    Exec Root  : {}", folder.display())?;
    }
    let features = settings.features.join(" ");
    writeln!(out, "    Available Features: {features}")?;
    writeln!(out, "    Available Substitutions:")?;
    let mut substitutions = settings.substitutions.iter();
    substitutions.try_for_each(|(key, value)| writeln!(out, "      {key} => {value}"))
}
