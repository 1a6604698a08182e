use std::ops::Range;

use super::with_value;
use crate::ir::{DataLayout, Type};
use crate::memory::error::{Budget, MAX_SCALARS, STEPS_PER_SCALAR};
use crate::memory::layout::{UNBOUNDED_SIZE, members};
use crate::memory::{few_scalars, member, uniform_scalar};

fn with_type(ty: &str, check: impl for<'ir> FnOnce(DataLayout<'ir>, Type<'ir>)) {
    with_value(
        "",
        &format!("%x = getelementptr {ty}, ptr %start, i32 1"),
        |module, gep| {
            check(module.layout(), gep.as_gep().unwrap().source);
        },
    );
}

#[track_caller]
fn check_members(ty: &str, bytes: Range<u64>, expected: &[u64]) {
    with_type(ty, |layout, ty| {
        let indices: Vec<_> = members(layout, ty, bytes).map(|it| it.index).collect();
        assert_eq!(indices, expected, "{ty}");
    });
}

#[test]
fn members_are_those_that_hold_some_of_the_bytes() {
    check_members("[4 x i32]", 6..9, &[1, 2]);
    check_members("[2 x i32]", 4..16, &[1]);
    check_members("[0 x i32]", 4..16, &[1, 2, 3]);
    check_members("{ i8, i32, i8 }", 1..9, &[1, 2]);
    check_members("{ i8, i32 }", 1..4, &[]);
    check_members("[4 x {}]", 0..4, &[]);
    check_members("{}", 0..4, &[]);
    check_members(r#"<{ i32, target("dx.Padding", 4), i32 }>"#, 0..12, &[0, 2]);
}

#[test]
fn only_the_last_field_can_be_open_ended() {
    with_type("{ [0 x i32], [0 x i32] }", |layout, ty| {
        let sizes = [0, 1].map(|index| member(layout, ty, index).size);
        assert_eq!(sizes, [0, UNBOUNDED_SIZE]);
    });
}

#[test]
fn few_scalars_are_all_or_none() {
    let count = |ty, most, expected| {
        with_type(ty, |layout, ty| {
            let found = few_scalars(layout, ty, 0..layout.store_size(ty), most);
            assert_eq!(found.map(|it| it.len()), expected, "{ty}");
        });
    };
    count("[4 x i32]", 4, Some(4));
    count("[5 x i32]", 4, None);
    count("[4 x { { { i32 } } }]", 4, Some(4));
    count("{ { { { { { { { { i32 } } } } } } } } }", 1, None);
}

#[test]
fn a_uniform_type_has_one_scalar_and_no_padding() {
    let bits = |ty, expected| {
        with_type(ty, |layout, ty| {
            assert_eq!(
                uniform_scalar(layout, ty).and_then(Type::bits),
                expected,
                "{ty}"
            );
        });
    };
    bits("{ [3 x i16], i16 }", Some(16));
    bits("{ i32, float }", None);
    bits("[2 x <3 x i32>]", None);
}

#[test]
fn a_budget_runs_out_right_after_its_limit() {
    let mut budget = Budget::default();
    let scalars = (0..=MAX_SCALARS).position(|_| budget.touch().is_err());
    assert_eq!(scalars, Some(MAX_SCALARS));
    let most = MAX_SCALARS * STEPS_PER_SCALAR;
    assert_eq!(
        (0..=most).position(|_| budget.enter(0).is_err()),
        Some(most)
    );
}
