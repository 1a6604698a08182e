//! The `dxil` pipeline on inputs that no one wrote. `SEEDS=100..200` tries other ones.

mod host;
mod hostile;
mod shader;

use std::ops::Range;

use lowerdeck_passes::inkwell::context::Context;
use lowerdeck_passes::{Error, Pipeline, read_module};

#[test]
fn random_shaders_keep_their_meaning() {
    // The host has the intrinsics of resources, and no ops. Their lowering has tests of its own.
    let whole = Pipeline::parse("dxil").unwrap();
    let names = whole
        .names()
        .take_while(|&name| name != "dxil-translate-metadata");
    let early = names.collect::<Vec<_>>().join(",");
    for seed in seeds(0..12) {
        let before = shader::random(seed);
        let [want, got] =
            ["verify", &early].map(|passes| host::run(&transform(&before, passes).unwrap()));
        assert!(
            want == got,
            "seed {seed} computes something else:\n{before}"
        );
    }
}

#[test]
fn random_shaders_become_legal_and_the_same_each_time() {
    for seed in seeds(0..12) {
        let shader = shader::random(seed);
        let lower =
            || transform(&shader, "dxil").unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        assert!(lower() == lower(), "seed {seed} has two results");
    }
}

fn seeds(usual: Range<u64>) -> Range<u64> {
    std::env::var("SEEDS").map_or(usual, |range| {
        let (start, end) = range.split_once("..").expect("SEEDS should be a range");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

fn transform(text: &str, passes: &str) -> Result<String, Error> {
    let context = Context::create();
    let module = read_module(&context, text.as_bytes(), "shader.ll", None)?;
    Pipeline::parse(passes)?.run(&module)?;
    Ok(module.to_string())
}
