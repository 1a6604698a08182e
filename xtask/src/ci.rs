//! Everything that a change must pass, the quickest checks first.

use crate::workspace::{Workspace, path_with};

pub(crate) fn run(workspace: Workspace) -> anyhow::Result<()> {
    workspace.cargo("fmt --all --check").run()?;
    workspace
        .cargo("clippy --workspace --all-targets --locked -- -D warnings")
        .run()?;
    workspace
        .cargo("doc --workspace --no-deps --lib")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    workspace
        .cargo("test --workspace")
        .env("PATH", path_with(workspace.tools.folders())?)
        .run()?;

    let workspace = workspace.build()?;
    workspace.lowerdeck()?.args(["update", "--check"]).run()?;
    workspace.lowerdeck()?.arg("test").run()?;

    workspace
        .cargo("build --release --example scrub_nans")
        .run()?;
    workspace
        .lowerdeck()?
        .args(["test", "passes/examples/scrub_nans/tests", "--path"])
        .arg(workspace.programs.join("examples"))
        .run()?;
    Ok(())
}
