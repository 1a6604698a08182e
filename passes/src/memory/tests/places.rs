use std::ops::Range;

use super::with_value;
use crate::ir::{DataLayout, Opcode};
use crate::memory::Coverage::{self, Irregular, PartsOfScalars, WholeScalars};
use crate::memory::{Pieces, Place, Resolver};

/// Hands `check` the place in a global `ty` that is `bytes` plus `stride` times one of `0..count` on.
fn with_place(
    ty: &str,
    (bytes, stride, count): (i32, u32, u32),
    check: impl for<'ir> FnOnce(DataLayout<'ir>, Place<'ir>),
) {
    let code = format!(
        "%n = urem i32 %i, {count}; %p = getelementptr [{stride} x i8], ptr @object, i32 %n; \
         %q = getelementptr i8, ptr %p, i32 {bytes}"
    );
    with_value(
        &format!("@object = global {ty} undef"),
        &code,
        |module, pointer| {
            let address = Resolver::new(module).resolve(pointer);
            check(module.layout(), address.in_variable().unwrap());
        },
    );
}

const fn at(bytes: i32) -> (i32, u32, u32) {
    (bytes, 0, 1)
}

#[test]
fn an_access_is_cut_off_at_the_end_of_its_object() {
    let inside = |ty, offset, length, expected| {
        with_place(ty, offset, |layout, place| {
            assert_eq!(
                place.clamp(layout, length).ok(),
                expected,
                "{offset:?} in {ty}"
            );
        });
    };
    inside("[4 x i32]", at(4), 8, Some(8));
    inside("[4 x i32]", at(12), 8, Some(4));
    inside("[4 x i32]", at(16), 4, None);
    inside("[4 x i32]", at(16), 0, Some(0));
    inside("[4 x i32]", at(-4), 4, None);
    inside("[4 x i32]", (10, 4, 8), 16, Some(6));
    inside("{ i32, [0 x i32] }", at(4), 4, None);
}

#[test]
fn only_a_fourth_lane_may_lie_outside() {
    let fits = |bytes, expected| {
        with_place("[16 x i8]", at(bytes), |layout, place| {
            assert_eq!(place.check(layout, 16).is_ok(), expected, "at {bytes}");
        });
    };
    fits(0, true);
    fits(4, true);
    fits(5, false);
}

#[track_caller]
fn check_layout(
    ty: &str,
    offset: (i32, u32, u32),
    length: u64,
    expected: Option<(&str, Range<u64>)>,
) {
    with_place(ty, offset, |layout, place| {
        let found = place.layout_of(layout, length, false);
        let found = found.map(|(ty, bytes)| (ty.to_string(), bytes));
        assert_eq!(found, expected.map(|(ty, bytes)| (ty.to_owned(), bytes)));
    });
}

#[test]
fn a_variable_offset_falls_on_a_layout_that_repeats() {
    check_layout(
        "[4 x { i32, float }]",
        (4, 8, 4),
        4,
        Some(("[0 x { i32, float }]", 4..8)),
    );
    check_layout(
        "[4 x [2 x i32]]",
        (4, 8, 4),
        4,
        Some(("[0 x [2 x i32]]", 4..8)),
    );
    check_layout("[4 x [2 x i32]]", (0, 4, 8), 4, Some(("[0 x i32]", 0..4)));
    check_layout("[4 x [2 x i32]]", (0, 12, 3), 4, Some(("[0 x i32]", 0..4)));
    check_layout("[4 x { i32, float }]", (0, 4, 8), 4, None);
}

#[test]
fn a_variable_offset_must_stay_in_one_field() {
    let ty = "{ i16, [3 x i64], i32 }";
    check_layout(ty, (8, 8, 3), 8, Some(("[0 x i64]", 0..8)));
    check_layout(ty, (16, 8, 2), 8, Some(("[0 x i64]", 0..8)));
    check_layout(ty, (16, 8, 3), 4, None);
    check_layout(ty, (4, 8, 2), 4, None);
    check_layout(
        "{ i32, [2 x [3 x i32]] }",
        (8, 12, 2),
        4,
        Some(("[0 x [3 x i32]]", 4..8)),
    );
}

#[test]
fn coverage() {
    let check = |ty, offset, length, expected: Coverage| {
        with_place(ty, offset, |layout, place| {
            assert_eq!(
                place.coverage(layout, length, 1),
                expected,
                "{offset:?} in {ty}"
            );
        });
    };
    check("[4 x i32]", (0, 4, 4), 8, WholeScalars);
    check("[4 x i32]", at(2), 4, PartsOfScalars);
    check("[4 x i32]", at(4), 2, PartsOfScalars);
    check("{ i32, float, i16 }", at(4), 6, WholeScalars);
    check("{ i32, float, i16 }", at(2), 6, PartsOfScalars);
    check("{ i32, i16, i32 }", at(5), 3, Irregular);
    check("{ i32, i16, i32 }", (0, 4, 3), 2, Irregular);
}

/// Checks which parameter, or failing that which kind of instruction, is the `i32` at `position`.
#[track_caller]
fn check_piece(code: &str, position: u64, expected: Result<&str, Opcode>) {
    with_value("", code, |module, whole| {
        let b = module.before(whole.as_instruction().unwrap().next().unwrap());
        let pieces = Pieces::of(module.layout(), whole).unwrap();
        let found = pieces.value(&b, position, b.int(32)).unwrap();
        let name = found.name();
        assert_eq!(
            found
                .as_instruction()
                .map_or(Ok(&*name), |it| Err(it.opcode())),
            expected
        );
    });
}

#[test]
fn pieces_come_straight_from_where_they_were_inserted() {
    let fields = "%a = insertvalue { i8, [2 x i32] } poison, i32 %i, 1, 1; \
                  %b = insertvalue { i8, [2 x i32] } %a, i32 %j, 1, 0";
    check_piece(fields, 4, Ok("j"));
    check_piece(fields, 8, Ok("i"));
    let lane = |index| {
        format!(
            "%v = load <2 x i32>, ptr %start; %w = insertelement <2 x i32> %v, i32 %i, i32 {index}"
        )
    };
    check_piece(&lane(1), 4, Ok("i"));
    check_piece(&lane(1), 0, Err(Opcode::ExtractElement));
    check_piece(&lane(2), 8, Ok(""));
    let bits = "%v = load <32 x i1>, ptr %start; %w = insertelement <32 x i1> %v, i1 %flag, i32 3";
    check_piece(bits, 0, Err(Opcode::BitCast));
}

#[test]
fn a_vector_is_reused_only_with_all_its_lanes_in_place() {
    let is_reused = |last: &str, position| {
        let code = format!(
            "%v = load <2 x i32>, ptr %start; %w = load <2 x i32>, ptr %start; \
             %a = insertvalue [3 x <2 x i32>] poison, <2 x i32> %v, 1; \
             %b = insertvalue [3 x <2 x i32>] %a, <2 x i32> {last}, 2"
        );
        let mut is_reused = false;
        with_value("", &code, |module, whole| {
            let b = module.before(whole.as_instruction().unwrap().next().unwrap());
            let pieces = Pieces::of(module.layout(), whole).unwrap();
            is_reused = pieces
                .value(&b, position, b.int(32).vector(2))
                .unwrap()
                .name()
                == "v";
        });
        is_reused
    };
    assert!(is_reused("%v", 8));
    assert!(!is_reused("%v", 12));
    assert!(!is_reused("%w", 12));
}
