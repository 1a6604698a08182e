//! Inputs for FileCheck, each with the checks that it passes.

use fastrand::Rng;

#[derive(Default)]
pub(super) struct Checked {
    pub input: String,
    pub checks: String,
}

impl Checked {
    fn line(&mut self, input: &str, check: &str) {
        self.input += &format!("{input}\n");
        self.checks += &format!("; {check}\n");
    }
}

/// Valid IR that `instsimplify` leaves alone, with checks such as the updater writes.
pub(super) fn generated(rng: &mut Rng, lines: usize) -> Checked {
    let mut text = Checked::default();
    let (mut function, mut left) = (0, lines);
    while left > 0 {
        let ty = ["i16", "i32", "i64"][rng.usize(..3)];
        text.input += &format!("define {ty} @f{function}(ptr %p, {ty} %v0) {{\n");
        text.checks += &format!(
            "; CHECK-LABEL: {{{{^}}}}define {ty} @f{function}(\n; CHECK-SAME: ptr [[P:%.*]], {ty} [[V0:%.*]]) {{\n"
        );
        let steps = rng.usize(2..20);
        for n in 1..=steps {
            let (op, last) = (["add", "sub", "mul", "xor", "udiv"][rng.usize(..5)], n - 1);
            text.line(
                &format!("  %m{n} = load volatile {ty}, ptr %p, align 8"),
                &format!("CHECK-NEXT:    [[M{n}:%.*]] = load volatile {ty}, ptr [[P]], align 8"),
            );
            text.line(
                &format!("  %v{n} = {op} {ty} %v{last}, %m{n}"),
                &format!("CHECK-NEXT:    [[V{n}:%.*]] = {op} {ty} [[V{last}]], [[M{n}]]"),
            );
        }
        text.line(
            &format!("  ret {ty} %v{steps}\n}}"),
            &format!("CHECK-NEXT:    ret {ty} [[V{steps}]]"),
        );
        (function, left) = (function + 1, left.saturating_sub(2 * steps + 3));
    }
    text
}

/// [`generated`], with one instruction near the end changed.
pub(super) fn mismatched(rng: &mut Rng, lines: usize) -> Checked {
    let mut text = generated(rng, lines);
    let last_load = text
        .input
        .rfind("load volatile")
        .expect("every function loads");
    text.input
        .replace_range(last_load..last_load + "load volatile".len(), "load");
    text
}

/// Plain text, line by line, with something forbidden between the lines.
pub(super) fn literal(rng: &mut Rng, lines: usize) -> Checked {
    let mut text = Checked::default();
    for n in 0..lines {
        let line = format!("remark: loop {n} unrolled {} times", rng.u32(2..65));
        text.line(&line, &format!("CHECK: {line}"));
        if n % 8 == 0 {
            text.checks += "; CHECK-NOT: {{warning|error}}:\n";
        }
    }
    text
}

/// A disassembly whose addresses are checked by arithmetic.
pub(super) fn numeric(rng: &mut Rng, lines: usize) -> Checked {
    let (mut text, mut address) = (Checked::default(), 0x1000);
    text.line("00001000: entry", "CHECK: [[#%.8x,AT:]]: entry");
    for _ in 0..lines {
        let (size, register) = (rng.u32(1..9), rng.u32(..31));
        address += size;
        text.line(
            &format!("{address:08x}: mov r{register}, r{}", register + 1),
            &format!(
                "CHECK-NEXT: [[#%.8x,AT:AT+{size}]]: mov r[[#R:]], r{}",
                register + 1
            ),
        );
    }
    text
}

/// SPIR-V constants, checked in another order.
pub(super) fn unordered(rng: &mut Rng, lines: usize) -> Checked {
    let mut values: Vec<usize> = (0..lines).collect();
    let input = values
        .iter()
        .map(|n| format!("%{} = OpConstant %2 {n}\n", n + 3))
        .collect();
    rng.shuffle(&mut values);
    let checks = values
        .iter()
        .map(|n| format!("; CHECK-DAG: %[[#C{n}:]] = OpConstant %2 {n}{{{{$}}}}\n"))
        .collect();
    Checked { input, checks }
}

/// Assembly under hand-written checks: alternatives, classes and a reuse within the line.
pub(super) fn patterned(rng: &mut Rng, lines: usize) -> Checked {
    let mut text = Checked::default();
    for _ in 0..lines {
        let (a, b, offset) = (rng.u32(..32), rng.u32(..32), rng.u32(..4096));
        match rng.u32(..3) {
            0 => text.line(
                &format!("\tadd\tx{a}, x{a}, x{b}"),
                "CHECK: {{add|sub}} [[R:x[0-9]+]], [[R]], {{[xw][0-9]+}}",
            ),
            1 => text.line(
                &format!("\tldr\tx{a}, [sp, #{offset}]"),
                &format!("CHECK: ld{{{{u?}}}}r {{{{.*}}}}, [sp, #{offset}]"),
            ),
            _ => text.line(
                &format!("\tb.ne\t.LBB{a}_{b}"),
                "CHECK: b.{{(eq|ne)}} [[TARGET:\\.LBB[[:digit:]]+_[0-9]+]]",
            ),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_pass_on_their_own_input_and_on_no_other() {
        for make in [generated, literal, numeric, unordered, patterned] {
            let text = make(&mut Rng::with_seed(1), 200);
            lowerdeck_filecheck::assert_matches(&text.checks, &text.input);
            let half = &text.input[..text.input.len() / 2];
            assert!(lowerdeck_filecheck::check(&text.checks, half).is_err());
        }
        let text = mismatched(&mut Rng::with_seed(1), 200);
        let failure = lowerdeck_filecheck::check(&text.checks, &text.input).unwrap_err();
        assert_eq!(failure.errors().len(), 1);
    }
}
