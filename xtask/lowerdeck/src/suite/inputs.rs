//! The files that a test's result depends on, as far as its RUN lines tell.

use std::path::{Path, PathBuf};

use crate::shell::{find_program, unwrap_command};
use crate::suite::Test;
use crate::syntax::Word;

pub(super) fn of(test: &Test) -> Vec<PathBuf> {
    let mut inputs = test.config.files.clone();
    inputs.push(test.path.clone());
    let Ok(script) = test.read().and_then(|text| test.script(&text)) else {
        return inputs;
    };
    let (shell, output) = (&test.config.shell, script.output_folder());
    let is_input = |path: &&Path| {
        path.is_file() || path.is_dir() && path.starts_with(&test.config.source_root)
    };
    for command in script.lines().iter().flat_map(|line| line.list.commands()) {
        let program = unwrap_command(&command.words, &shell.external).1.first();
        inputs
            .extend(program.and_then(|name| find_program(&name.text, &shell.environment, &output)));
        let targets = command.redirects.iter().map(|redirect| &redirect.target);
        let paths = command.words.iter().chain(targets).filter_map(path_in);
        inputs.extend(paths.filter(is_input).map(Path::to_owned));
    }
    inputs.retain(|path| !path.starts_with(&output));
    inputs.sort();
    inputs.dedup();
    inputs
}

/// The path may follow a flag, as in `-I/a` and `--input-file=/a`. A glob depends on its folder.
fn path_in(word: &Word) -> Option<&Path> {
    let path = Path::new(&word.text[word.text.find('/')?..]);
    path.ancestors().nth(word.glob.is_some().into())
}
