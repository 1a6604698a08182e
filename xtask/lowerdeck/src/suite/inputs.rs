//! The files that a test's result depends on, as far as its RUN lines tell.

use std::path::{Path, PathBuf};

use crate::shell::{find_program, unwrap_command};
use crate::suite::Test;

impl Test {
    /// The test itself, its configuration, the programs that it runs, and the existing files and
    /// folders that it names by absolute path, as `%S/Inputs/a.ll` does.
    pub fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.config.files.clone();
        inputs.push(self.path.clone());
        let Ok(script) = self.read().and_then(|text| self.script(&text)) else {
            return inputs;
        };
        let (shell, output) = (&self.config.shell, script.output_folder());
        for command in script.lines().iter().flat_map(|line| line.list.commands()) {
            let program = unwrap_command(&command.words, &shell.external).1.first();
            inputs.extend(
                program.and_then(|name| find_program(&name.text, &shell.environment, &output)),
            );
            for word in command
                .words
                .iter()
                .chain(command.redirects.iter().map(|redirect| &redirect.target))
            {
                // The path may follow a flag, as in `-I/a` and `--input-file=/a`.
                let Some(path) = word
                    .text
                    .find('/')
                    .map(|start| Path::new(&word.text[start..]))
                else {
                    continue;
                };
                let path = if word.glob.is_some() {
                    path.parent().unwrap_or(path)
                } else {
                    path
                };
                if path.is_file() || path.is_dir() && path.starts_with(&self.config.source_root) {
                    inputs.push(path.to_owned());
                }
            }
        }
        inputs.retain(|path| !path.starts_with(&output));
        inputs.sort();
        inputs.dedup();
        inputs
    }
}
